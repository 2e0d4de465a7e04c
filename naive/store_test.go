package naive_test

import (
	"testing"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/naive"
	"github.com/buddhi/buddhi/storetest"
)

func TestStoreConforms(t *testing.T) {
	storetest.Run(t, func(*testing.T) buddhi.Store { return new(naive.Store) })
}
