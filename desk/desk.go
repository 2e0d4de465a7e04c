// Package desk is the kernel with a database and an inbox: the whole life of an ask.
//
// [Desk.Ask] has the kernel judge an item, and saves what a person must see. [Desk.Tend] pings once for each
// admitted question, and offers the deferred ones again. The answer comes from [Desk.Answer] or from `buddhi inbox`,
// and teaches the kernel. [Desk.Done] frees the key for another time. Every call may be repeated after a crash, and any
// number of processes may share the database. Buddhi's review loop and `buddhi mcp` work at the same desk.
package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/internal/ask/notify"
	"github.com/buddhi/buddhi/internal/config/places"
	"github.com/buddhi/buddhi/internal/store"
)

// Config describes a desk. Only Name is required.
type Config struct {
	// Name is what the inbox calls the program. It keeps its keys apart from others', so it must not change between runs.
	Name string
	// Database is a SQLite file or a postgres:// URL. Empty means the user's own, which `buddhi inbox` shows.
	Database string
	// Person is whose budget and inbox these are. Empty means the user of the command line.
	Person string
	// Kernel may be left empty: the pack is then the standard one in local time, and the router [buddhi.ByStakes].
	// Its Store and Transport must be nil, since the desk is both.
	Kernel buddhi.Config
	// Notify pings the person about some of this program's questions, within 20 seconds. After an error it is tried again.
	// If it is nil, they ping only through the notifiers of a Buddhi that is running.
	Notify func(ctx context.Context, questions []Question) error
	// Quiet holds pings back.
	Quiet buddhi.QuietHours
}

// Desk is one person's questions and budget. It is safe for concurrent use.
type Desk struct {
	db     *store.Store
	person string
	// name is empty at Buddhi's own desk, which looks after all the person's questions.
	name    string
	cfg     buddhi.Config
	kernel  *buddhi.Controller
	courier notify.Courier
}

// Open opens a desk, creating or migrating its database as needed.
func Open(ctx context.Context, cfg Config) (*Desk, error) {
	if err := checkName("the desk's Name", cfg.Name); err != nil {
		return nil, err
	}
	db, err := openDatabase(ctx, cfg.Database)
	if err != nil {
		return nil, err
	}
	d, err := On(db, cmp.Or(cfg.Person, store.Me), cfg.Kernel)
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	d.name, d.courier = cfg.Name, notify.Courier{Store: db, Clock: kernelClock{now: d.cfg.Now}, Quiet: cfg.Quiet.Contains}
	if cfg.Notify != nil {
		d.courier.Notifiers = []notify.Notifier{channel{d, cfg.Notify}}
	}
	return d, nil
}

func openDatabase(ctx context.Context, address string) (*store.Store, error) {
	if strings.HasPrefix(address, "postgres://") || strings.HasPrefix(address, "postgresql://") {
		return store.OpenPostgres(ctx, address)
	}
	if address == "" {
		folders, err := places.Find(os.Getenv)
		if err != nil {
			return nil, err
		}
		address = folders.Database()
	}
	return store.OpenSQLite(ctx, address)
}

// On is [Open] for Buddhi's own commands, which have the database open already. It is not for other programs, and may change.
func On(db *store.Store, person string, cfg buddhi.Config) (*Desk, error) {
	if cfg.Store != nil || cfg.Transport != nil {
		return nil, errors.New("the desk is the kernel's Store and Transport: leave them nil, and set Database and Notify")
	}
	if cfg.Pack.Name == "" && cfg.Pack.Levels == nil && cfg.Pack.Budget == 0 {
		cfg.Pack = buddhi.StandardPack()
		cfg.Pack.Zone = time.Local
	}
	if cfg.Router == nil {
		cfg.Router = buddhi.RouterFunc(buddhi.ByStakes)
	}
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	cfg.Store = db.Budget(person)
	kernel, err := buddhi.New(cfg)
	if err != nil {
		return nil, fmt.Errorf("opening the desk: %w", err)
	}
	return &Desk{db: db, person: person, cfg: cfg, kernel: kernel}, nil
}

// Close closes the database. Open questions stay in the inbox.
func (d *Desk) Close() error { return d.db.Close() }

// Kernel gives the controller, over the desk's store, for what is no question: Allow, Charge, Standing and the like.
func (d *Desk) Kernel() *buddhi.Controller { return d.kernel }

// Store gives the durable store alone, for a controller of the caller's own.
func (d *Desk) Store() buddhi.Store { return d.cfg.Store }
