version: "2"
sql:
  # SQLite runs the same statements. migrations/README.md says which SQL both accept.
  - engine: postgresql
    schema: migrations
    queries: queries
    gen:
      go:
        package: dbsql
        out: internal/dbsql
        sql_package: database/sql
        omit_unused_structs: true
        initialisms: [id, pr, pid, tat, url, usd]
