package store

const FormatVersion = formatVersion
