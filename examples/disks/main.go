// Command disks is a substrate that has nothing to do with pull requests. Run from cron, it reads lines
// such as "/var 97" and asks once, for each time that a disk fills up, whether to delete its old logs:
//
//	df --output=target,pcent | tail -n +2 | go run ./examples/disks
//
// Its questions show in `buddhi inbox`, and the run after an answer prints what is to be done.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/buddhi/buddhi"
	"github.com/buddhi/buddhi/desk"
)

func main() {
	if err := run(context.Background(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, in io.Reader, out io.Writer) error {
	d, err := desk.Open(ctx, desk.Config{Name: "disks", Notify: func(_ context.Context, questions []desk.Question) error {
		for _, q := range questions {
			fmt.Fprintf(out, "ping: %s (buddhi inbox %d)\n", q.Title, q.Number)
		}
		return nil
	}})
	if err != nil {
		return err
	}
	defer d.Close()

	lines := bufio.NewScanner(in)
	for lines.Scan() {
		err = errors.Join(err, watch(ctx, d, lines.Text(), out))
	}
	return errors.Join(err, lines.Err(), d.Tend(ctx))
}

func watch(ctx context.Context, d *desk.Desk, line string, out io.Writer) error {
	var disk string
	var full int
	if _, err := fmt.Sscan(line, &disk, &full); err != nil {
		return fmt.Errorf("%q is not a disk and a percentage: %w", line, err)
	}
	if full < 90 {
		return d.Done(ctx, disk) // The next time that it fills up is a new question.
	}
	q, err := d.Ask(ctx, buddhi.Item{
		Key: disk, Question: "Delete the old logs on " + disk + "?", Payload: fmt.Sprintf("It is %d%% full.", full),
		Options: []string{"Delete them", "Keep them"}, Stakes: 0.9,
	}, buddhi.Grant{})
	if q.State == desk.Answered {
		fmt.Fprintf(out, "%s: %s\n", disk, q.Answer)
	}
	return err
}
