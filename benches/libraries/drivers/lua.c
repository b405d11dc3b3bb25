#include "job.h"

#include <lauxlib.h>
#include <lualib.h>

static const char SCRIPT[] =
    "local text = ...\n"
    "local counts, words = {}, {}\n"
    "for word in text:gmatch('%a+') do counts[word] = (counts[word] or 0) + 1 end\n"
    "for word, count in pairs(counts) do words[#words + 1] = ('%6d %s'):format(count, word) end\n"
    "table.sort(words)\n"
    "local function tree(depth) return depth > 0 and {tree(depth - 1), tree(depth - 1)} or {} end\n"
    "local function size(node) return node[1] and 1 + size(node[1]) + size(node[2]) or 1 end\n"
    "local area = 0\n"
    "math.randomseed(1)\n"
    "for _ = 1, 50000 do area = area + math.sqrt(1 - math.random() ^ 2) end\n"
    "return table.concat(words, '\\n') .. size(tree(13)) .. area .. text:gsub('%s+', ' ')\n";

ENTRY(interpret) {
  lua_State *lua = luaL_newstate();
  REQUIRE(lua);
  luaL_openlibs(lua);
  REQUIRE(luaL_loadstring(lua, SCRIPT) == LUA_OK);
  lua_pushlstring(lua, job->input, job->input_bytes);
  REQUIRE(lua_pcall(lua, 1, 1, 0) == LUA_OK);
  size_t bytes;
  const char *result = lua_tolstring(lua, -1, &bytes);
  put(job, 0, result, bytes);
  lua_close(lua);
  return bytes;
}
