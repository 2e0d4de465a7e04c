//go:build !linux && !darwin

package sandbox

import "errors"

var systemMeans []Means

func wrap(Means, view, string) (wrapper []string, seenTmp string, err error) {
	return nil, "", errors.ErrUnsupported
}
