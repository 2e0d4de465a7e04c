package web

import (
	"net/url"
	"strconv"
)

// pager says which part of a list is shown, and links to the parts beside it.
type pager struct {
	First, Last, Total int
	Previous, Next     string
}

// paginate cuts out the page that an address asks for, or the nearest that exists.
func paginate[T any](all []T, size int, address *url.URL) ([]T, pager) {
	query := address.Query()
	link := func(page int) string {
		query.Set("page", strconv.Itoa(page))
		return address.Path + "?" + query.Encode()
	}
	page, _ := strconv.Atoi(query.Get("page"))
	page = max(1, min(page, (len(all)+size-1)/size))
	p := pager{First: (page-1)*size + 1, Last: min(page*size, len(all)), Total: len(all)}
	if page > 1 {
		p.Previous = link(page - 1)
	}
	if p.Last < p.Total {
		p.Next = link(page + 1)
	}
	return all[p.First-1 : p.Last], p
}
