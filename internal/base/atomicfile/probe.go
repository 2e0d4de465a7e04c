package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// probeSize is past the last blocks of a full disk, in which an empty file still fits.
const probeSize = 1 << 20

// Probe makes a folder if need be, and says why nothing could be saved in it. It writes, since only that also meets a quota.
func Probe(dir string) error {
	err := probe(dir)
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write in %s (%w)", dir, err)
}

func probe(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, ".probe-*")
	if err != nil {
		return err
	}
	_, err = file.Write(make([]byte, probeSize))
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}
