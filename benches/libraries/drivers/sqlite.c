#include "job.h"

#include <sqlite3.h>

static const char SCRIPT[] =
    "CREATE TABLE orders(id INTEGER PRIMARY KEY, customer INTEGER, item TEXT, price REAL);"
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 8000)"
    "  INSERT INTO orders"
    "  SELECT i, i * 7919 % 503, printf('item %x', i * 104729 % 2003), i * 31 % 997 / 4.0 FROM n;"
    "CREATE INDEX by_item ON orders(item);"
    "SELECT customer, count(*), sum(price) FROM orders GROUP BY customer ORDER BY 3, 1;"
    "SELECT count(*), max(b.price) FROM orders a JOIN orders b USING (item) WHERE a.id < b.id;"
    "UPDATE orders SET price = price * 2 WHERE item LIKE '%a%';"
    "DELETE FROM orders WHERE id % 3 = 0;"
    "SELECT id, sum(price) OVER (PARTITION BY customer ORDER BY id) FROM orders WHERE id < 2000;";

struct results {
  const struct job *job;
  size_t written;
};

static int write_row(void *context, int columns, char **values, char **names) {
  struct results *results = context;
  for (int i = 0; i < columns; i++)
    results->written = put(results->job, results->written, values[i], strlen(values[i]) + 1);
  return 0;
}

ENTRY(query) {
  sqlite3 *database;
  struct results results = {.job = job};
  REQUIRE(sqlite3_open(":memory:", &database) == SQLITE_OK);
  REQUIRE(sqlite3_exec(database, SCRIPT, write_row, &results, NULL) == SQLITE_OK);
  REQUIRE(sqlite3_close(database) == SQLITE_OK);
  return results.written;
}
