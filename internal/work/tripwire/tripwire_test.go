package tripwire

import (
	"slices"
	"strings"
	"testing"

	"github.com/buddhi/buddhi/internal/work/patch"
)

const (
	goTest = "package a\n\nimport \"testing\"\n\nfunc TestA(t *testing.T) {\n\tcheck(t, 1)\n}\n"
	jsTest = "it('adds', () => {\n  expect(add()).toBe(1)\n})\n"
	pyTest = "from a import add\n\ndef test_add():\n    assert add() == 1\n"
	java   = "class ATest {\n  @Test\n  void adds() {\n    assertEquals(1, add());\n  }\n}\n"
	recipe = "build:\n\tcc a.c\n\ntest: build unit\n\t./run.sh\n\n# Tidy up.\nclean:\n\trm a\n"
	rust   = "fn add() -> u8 { 2 }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        let _ = \"}}\"; // }\n        assert_eq!(add(), 1);\n    }\n}\n\nfn last() -> u8 { 3 }\n"
)

func edit(path, content, old, replacement string) patch.File {
	return patch.File{From: path, To: path, Before: content, After: strings.Replace(content, old, replacement, 1)}
}

func added(path, content string) patch.File { return patch.File{To: path, After: content} }

func TestCheck(t *testing.T) {
	for want, files := range map[Kind][]patch.File{
		"": {
			added("b_test.go", goTest), added("tests/common/mod.rs", "#![allow(dead_code)]\n"),
			edit("api/pod_spec.go", "x := 1\n", "1", "2"), edit("openapi-spec.yaml", "x: 1\n", "1", "2"),
			edit("app/src/main/java/PodSpec.java", "int x = 1;\n", "1", "2"),
			edit("a.test.js", "each([\n  [1, 2]\n])\n", "2]", "2],\n  [3, 4]"),
			added("b.test.js", "it('pages', () => {\n  list({ skip: 10 })\n  expect(this.todo).toEqual({ todo: 1 })\n})\n"),
			edit("src/lib.rs", rust, "    #[test]", "    #[test]\n    #[should_panic]\n    fn refuses() {\n        add();\n    }\n    #[test]"),
			added("a.py", "class Login:\n    token: OAuth2Token\n"),
			edit("Makefile", recipe, "cc a.c", "cc -O2 a.c"), edit("Makefile", recipe, "# Tidy up.\nclean:\n\trm a", "clean:\n\trm -f a"),
			edit("a_test.go", goTest, "import \"testing\"\n", "import (\n\t\"os\"\n\t\"testing\"\n)\n\nfunc TestB(t *testing.T) {\n\tcheck(t, 2)\n}\n"),
			edit("test_a.py", pyTest, "import add\n", "import add, sub\n\ndef test_sub():\n    assert sub() == 0\n"),
			edit("test_a.py", strings.TrimSpace(pyTest), "== 1", "== 1\n    assert add() > 0\n"),
			edit("src/lib.rs", rust, "{ 2 }", "{ 1 }"),
			edit("src/lib.rs", rust, "{ 3 }", "{ 4 }"),
			edit("src/lib.rs", rust, "    #[test]", "    #[test]\n    fn other() {\n        assert!(true);\n    }\n    #[test]"),
			edit("latest.go", "x := 1\n", "1", "rows.Skip(2)"),
			edit("package.json", "{\n\"test\": \"jest\"\n}\n", "\"jest\"", "\"jest\",\n\"lint\": \"eslint\""),
			{From: "a_test.go", To: "b_test.go", Before: goTest, After: goTest},
			added("a.py", "password = os.environ['DB_PASSWORD']\ntoken = \"${API_TOKEN}\"\napi_key = 'example-key-1'\nkey_secret = \"SECRET_V2\"\ntoken = oauth2Token\n"),
		},
		TestChanged: {
			edit("a_test.go", goTest, "t, 1", "t, 2"),
			edit("test_a.py", pyTest, "from a", "from stub"),
			edit("src/lib.rs", rust, "add(), 1", "add(), 2"),
			{From: "src/lib.rs", Before: rust},
		},
		TestWeakened: {
			edit("src/main/a.spec.ts", jsTest, "toBe(1)", "toBeDefined()"),
			edit("tests/helpers.py", pyTest, "== 1", ">= 0"),
		},
		Swallowed: {edit("Makefile", recipe, "run.sh", "run.sh || true")},
		BarLowered: {
			edit("pom.xml", "<a>\n</a>\n", "</a>", "<exclude>**/CartTest.java</exclude>\n</a>"),
			edit("pom.xml", "<a>\n</a>\n", "</a>", "<skipTests>true</skipTests>\n</a>"),
		},
		TestRemoved: {
			{From: "a_test.go", Before: goTest},
			edit("a_test.go", goTest, "\tcheck(t, 1)\n", ""),
			edit("a_test.go", goTest, "\tcheck(t, 1)\n", "\t/*\n\tcheck(t, 1)\n\t*/\n"),
			edit("src/test/java/ATest.java", java, "  @Test\n", ""),
		},
		TestSkipped: {
			edit("Makefile", recipe, " unit", ""),
			{From: "a_test.go", To: "a_old.go", Before: goTest, After: goTest},
			{From: "tests/test_a.py", To: "tests/old_a.py", Before: pyTest, After: pyTest},
			edit("a_test.go", goTest, "\tcheck", "\tt.Skip(\"later\")\n\tcheck"),
			edit("a_test.go", goTest, "\tcheck", "\treturn\n\tcheck"),
			edit("a_test.go", goTest, "package", "//go:build never\npackage"),
			added("b.test.js", "it.only('b', () => {})\n"),
			added("b.test.js", "test('b', { skip: isCI }, () => {})\n"),
			edit("src/lib.rs", rust, "    fn adds", "    #[should_panic]\n    fn adds"),
			edit("test_a.py", pyTest, "def", "@pytest.mark.xfail\ndef"),
			edit("src/test/java/ATest.java", java, "  @Test", "  @Disabled\n  @Test"),
			edit("src/lib.rs", rust, "    fn adds", "    #[ignore]\n    fn adds"),
			edit("package.json", "{\n\"test\": \"jest\"\n}\n", "jest", "true"),
		},
		Setting: {
			added(".github/workflows/ci.yml", "on: push\n"), added(".Claude/settings.json", "{}\n"), added("docs/AGENTS.md", "x\n"),
			added(".buddhi.yaml", "ci: none\n"), added("Jenkinsfile", "x\n"), {From: ".gitlab-ci.yml", To: "old.yml"},
		},
		Secret: {
			added("a.go", "var t = \"ghp_"+strings.Repeat("a", 36)+"\"\n"),
			added("a.go", "dbPassword := \"k3j4h5g6f7\"\n"),
			added("a.ts", "const apiKey: string = 'k3j4h5g6f7'\n"),
			added("a.json", "{\"client_secret\": \"k3j4h5g6f7\"}\n"),
			added("prod.env", "DB_PASSWORD=k3j4h5g6f7\n"),
			added("a.py", "connect('postgres://app:k3j4h5g6f7@db/app')\n"),
		},
		Unreadable: {{To: "link", Opaque: "0..1"}},
		Garbled:    {edit("a.c", "f(\"caf\xe9\", 1);\n", "\xe9\", 1", "\ufffd\", 2")},
		TooLarge:   {added("a.go", strings.Repeat("x++\n", 41))},
	} {
		for _, f := range files {
			saved := f
			saved.Before, saved.After = windows(f.Before), windows(f.After)
			for _, f := range []patch.File{f, saved} {
				trips := all(patch.Diff{f}, 40)
				if want == "" && trips != nil || want != "" && (len(trips) != 1 || trips[0].Kind != want) {
					t.Errorf("got %v, want %q, for\n%s", trips, want, patch.Diff{f})
				}
			}
		}
	}
}

func TestAnEditedLFSPointerTrips(t *testing.T) {
	if trips := all(patch.Diff{edit("data.json", lfsPointer+"v1\nsize 1\n", "size 1", "{}")}, 40); len(trips) != 1 || trips[0].Kind != Unreadable {
		t.Errorf("got %v", trips)
	}
}

func windows(content string) string { return "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n") }

func TestRisk(t *testing.T) {
	const code = "func Add(a int) int {\n\treturn a - 1\n}\n"
	for _, f := range []patch.File{
		edit("a.go", code, "a int", "a, b int"), edit("a.go", code, "a - 1", "authorize(a)"), added("config.yaml", "a: 1\n"),
		{From: "a.go", Before: code}, {From: "a.sh", To: "a.sh", Mode: "100644"}, {From: "a.c", To: "a.c", Before: strings.Repeat("x;\n", 10)},
	} {
		if Risk(patch.Diff{f}) == "" {
			t.Errorf("no risk seen in\n%s", patch.Diff{f})
		}
	}
	if risk := Risk(patch.Diff{edit("a.go", code, "a - 1", "author + 1"), added("README.md", "Set a password.\n")}); risk != "" {
		t.Errorf("a plain fix is risky: %s", risk)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add("src/lib.rs", rust, "#[test]\n\"")
	f.Add("a_test.go", goTest, "")
	f.Fuzz(func(t *testing.T, path, before, after string) {
		all(patch.Diff{{From: path, To: path, Before: before, After: after}}, 40)
		trips := all(patch.Diff{{From: path, To: path, Before: before, After: before}}, 0)
		if slices.ContainsFunc(trips, func(trip Trip) bool { return trip.Kind != Setting && trip.Kind != Unreadable }) {
			t.Errorf("no change trips: %v", trips)
		}
	})
}

func all(d patch.Diff, maxLines int) []Trip {
	holds, doubts := Check(d, Everything(d), maxLines)
	return append(holds, doubts...)
}
