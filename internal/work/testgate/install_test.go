package testgate

import "testing"

func TestStillInstalled(t *testing.T) {
	for _, c := range []struct {
		setup, changed string
		want           bool
	}{
		{"npm ci", "src/cart.ts", true},
		{"cd web && pnpm install --frozen-lockfile", "web/cart.vue", true},
		{"uv sync --extra test", "cart.py", true},
		{"python3 -m venv .venv && .venv/bin/pip install -r requirements.txt pytest", "cart.py", true},
		{"npm ci", "package.json", false},
		{"npm ci", "prisma/schema.prisma", false},
		{"pnpm install", ".pnpmfile.cjs", false},
		{"uv sync", "setup.py", false},
		{"npm ci && npm run build", "src/cart.ts", false},
		{"npm ci; make", "src/cart.ts", false},
		{".venv/bin/pip install .", "cart.py", false},
		{"cmake -S . -B .build && cmake --build .build", "notes.md", false},
	} {
		if got := StillInstalled(c.setup, []string{c.changed}); got != c.want {
			t.Errorf("%q after a change to %s: got %t", c.setup, c.changed, got)
		}
	}
}
