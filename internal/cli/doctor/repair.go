package doctor

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/buddhi/buddhi/internal/app"
	"github.com/buddhi/buddhi/internal/base/text"
	"github.com/buddhi/buddhi/internal/store"
)

// repair leaves any other fault of the database to the checks.
func repair(ctx context.Context, out io.Writer, a *app.App) error {
	if !store.Damaged(a.CheckStore(ctx)) {
		fmt.Fprintln(out, "No damage was found in the database, so it was left as it is.")
		return nil
	}
	folders, err := a.Folders()
	if err != nil {
		return err
	}
	_ = a.Close() // closing a damaged file may fail too
	done, err := store.Repair(ctx, folders.Database())
	if err != nil {
		return fmt.Errorf("repairing %s: %w", folders.Database(), err)
	}
	fmt.Fprintf(out, "Saved %s in a new database. The damaged file is kept as %s\n", text.Count(done.Rows, "row"), done.Kept)
	if len(done.Incomplete) > 0 {
		fmt.Fprintf(out, "Not all could be read of: %s.\nLook over `buddhi status` and `buddhi rulings` before you start a loop again.\n", strings.Join(done.Incomplete, ", "))
	}
	return nil
}
