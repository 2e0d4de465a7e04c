package config

import "github.com/buddhi/buddhi/internal/config/places"

type (
	// Env looks up an environment variable.
	Env = places.Env
	// Folders says where Buddhi keeps things.
	Folders = places.Folders
)

// FindFolders gives the folders that an environment names.
func FindFolders(env Env) (Folders, error) { return places.Find(env) }
