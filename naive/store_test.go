package naive_test

import (
	"bytes"
	"errors"
	"math"
	"testing"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
	"github.com/buddhi/buddhi/storetest"
)

func TestStoreConforms(t *testing.T) {
	storetest.Run(t, func(*testing.T) buddhi.Store { return new(naive.Store) })
}

func TestHistoryOverAllOfTime(t *testing.T) {
	ctx := t.Context()
	err := new(naive.Store).Update(ctx, func(tx buddhi.Tx) error {
		written := errors.Join(
			tx.SetHistory(ctx, buddhi.Root, 7, []byte("b")), tx.SetHistory(ctx, buddhi.Root, -7, []byte("a")),
			tx.SetHistory(ctx, "another", 0, []byte("x")),
		)
		records, err := tx.History(ctx, buddhi.Root, math.MinInt, math.MaxInt)
		if got := string(bytes.Join(records, nil)); got != "ab" {
			t.Errorf("got %q, want ab", got)
		}
		return errors.Join(written, err)
	})
	if err != nil {
		t.Fatal(err)
	}
}
