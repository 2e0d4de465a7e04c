package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
)

// maxMisses ends the search of a table whose end cannot be read. With the growing stride, that is some 190,000 rows on.
const maxMisses, missesPerStride = 10000, 256

// tableCopy carries one table's readable rows into a new database.
type tableCopy struct {
	source *sql.DB
	target *sql.Tx
	table  string

	columns    []string
	last       int64
	saved      int
	incomplete bool
}

func (c *tableCopy) run(ctx context.Context) error {
	const columnsOf = "SELECT name FROM pragma_table_info(?)"
	wanted, err := column(ctx, c.target, columnsOf, c.table)
	if err != nil {
		return err
	}
	// An older format has fewer tables and columns.
	had, unread := column(ctx, c.source, columnsOf, c.table)
	if c.columns = slices.DeleteFunc(wanted, func(name string) bool { return !slices.Contains(had, name) }); len(c.columns) == 0 {
		format := formatOf(ctx, c.source)
		c.incomplete = unread != nil || format == 0 || format == formatVersion
		return ctx.Err()
	}
	// A scan stops at a bad page, so the next one starts further on.
	for misses := int64(0); misses < maxMisses; misses++ {
		before := c.saved
		if ended, err := c.scan(ctx); ended || err != nil {
			return err
		}
		if c.incomplete = true; c.saved > before {
			misses = 0
		}
		c.last += 1 + misses/missesPerStride
	}
	return nil
}

// scan copies the rows after the last one, and reports whether it reached the end. A failure to read is no error.
func (c *tableCopy) scan(ctx context.Context) (ended bool, err error) {
	names := strings.Join(c.columns, ", ")
	rows, unread := c.source.QueryContext(ctx, fmt.Sprintf("SELECT rowid, %s FROM %s NOT INDEXED WHERE rowid > ? ORDER BY rowid", names, c.table), c.last)
	if unread != nil {
		return false, ctx.Err()
	}
	defer rows.Close()
	insert := fmt.Sprintf("INSERT OR IGNORE INTO %s (%s) VALUES (?%s)", c.table, names, strings.Repeat(", ?", len(c.columns)-1))
	var rowid int64
	values, into := make([]any, len(c.columns)), []any{&rowid}
	for i := range values {
		into = append(into, &values[i])
	}
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return false, err
		}
		c.last = max(c.last, rowid)
		result, err := c.target.ExecContext(ctx, insert, values...)
		if err != nil {
			return false, err
		}
		if added, _ := result.RowsAffected(); added == 0 {
			c.incomplete = true
		} else {
			c.saved++
		}
	}
	return rows.Err() == nil, ctx.Err()
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func column(ctx context.Context, db querier, query string, args ...any) ([]string, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []string
	for rows.Next() {
		var value string
		if err := rows.Scan(&value); err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, rows.Err()
}
