# Finds the plugin for the project's clang, and defines:
#   Espalier::Espalier   loads it into the compiler, and into lld under INTERPROCEDURAL_OPTIMIZATION
#   Espalier::LTO        loads it into both always, for projects that pass -flto themselves
#   Espalier_PLUGIN      its path

set(_espalier_majors "")
set(_espalier_languages "")
foreach(_espalier_language C CXX)
  if(CMAKE_${_espalier_language}_COMPILER_ID STREQUAL "Clang")
    string(REGEX MATCH "^[0-9]+" _espalier_major "${CMAKE_${_espalier_language}_COMPILER_VERSION}")
    list(APPEND _espalier_majors ${_espalier_major})
    list(APPEND _espalier_languages ${_espalier_language})
  endif()
endforeach()
list(REMOVE_DUPLICATES _espalier_majors)
list(JOIN _espalier_languages "," _espalier_languages)

get_filename_component(Espalier_PLUGIN
  "${CMAKE_CURRENT_LIST_DIR}/../../espalier/llvm-${_espalier_majors}/libpasses.so" ABSOLUTE)

if(NOT _espalier_majors MATCHES "^[0-9]+$")
  set(Espalier_FOUND FALSE)
  set(Espalier_NOT_FOUND_MESSAGE "Espalier needs clang, of one version for C and C++.")
elseif(NOT EXISTS "${Espalier_PLUGIN}")
  set(Espalier_FOUND FALSE)
  set(Espalier_NOT_FOUND_MESSAGE
    "There is no plugin for LLVM ${_espalier_majors}: run `scripts/install --llvm ${_espalier_majors}`.")
elseif(NOT TARGET Espalier::Espalier)
  add_library(Espalier::Espalier INTERFACE IMPORTED)
  target_compile_options(Espalier::Espalier INTERFACE
    "$<$<COMPILE_LANGUAGE:${_espalier_languages}>:-fpass-plugin=${Espalier_PLUGIN}>")
  add_library(Espalier::LTO INTERFACE IMPORTED)
  target_link_libraries(Espalier::LTO INTERFACE Espalier::Espalier)

  # LLVM 14's lld loads no plugins.
  if(_espalier_majors GREATER 14)
    set(_espalier_link -fuse-ld=lld "-Wl,--load-pass-plugin=${Espalier_PLUGIN}")
    set(_espalier_ipo "$<OR:$<BOOL:$<TARGET_PROPERTY:INTERPROCEDURAL_OPTIMIZATION>>,\
$<BOOL:$<TARGET_PROPERTY:INTERPROCEDURAL_OPTIMIZATION_$<UPPER_CASE:$<CONFIG>>>>>")
    target_link_options(Espalier::Espalier INTERFACE "$<${_espalier_ipo}:${_espalier_link}>")
    target_link_options(Espalier::LTO INTERFACE ${_espalier_link})
  endif()
endif()
