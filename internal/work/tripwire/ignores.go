package tripwire

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/work/patch"
)

const comment = `^\s*(//+|/\*+|#|<!--|\*)\s*`

var (
	// blanket silences a checker for a whole file or package.
	blanket = anyOf(
		comment+`(@ts-nocheck|@noflow|(ruff|flake8)\s*:\s*noqa|mypy:\s*(ignore-errors|disable-error-code|allow-)|pyright:\s*(basic|\w+\s*=\s*false)|pylint:\s*skip-file|pyre-ignore-all)`,
		comment+`(lint:file-ignore|ignore_for_file|coverage:ignore-file|(deno-lint|istanbul|[cv]8)[ -]ignore[ -]file|biome-ignore-all|phpcs:ignoreFile|credo:disable-for-this-file|@codingStandardsIgnoreFile|eslint\s+[\w@/-]+:\s*["']?(off|0))`,
		`^#\s*(type:\s*ignore|pylint:\s*disable|typed:\s*ignore)`, `^\s*#!\[(cfg_attr\(.*)?allow\(`, `^@file:Suppress`, `@SuppressWarnings\(\{?"(all|PMD|checkstyle:all)"`, `^\[assembly:.*(SuppressMessage|ExcludeFromCodeCoverage)`,
		`^(warnings\.)?(filterwarnings|simplefilter)\(["']ignore["']\)`, `^\s*#\s*define\s+NDEBUG\b`, `^\s*error_reporting\(0\)`,
	)
	// A region that is opened and never closed runs to the end of the file.
	regionStart = anyOf(
		`^\s*(/\*|<!--)\s*(eslint|oxlint|stylelint)-disable(\s|\*|$)`, comment+`(tslint:disable|rubocop:(disable|todo)|standard:disable|swiftlint:disable|phpcs:disable)(\s|:\w+-|$)`, comment+`(NOLINTBEGIN|[cv]8 ignore start|LCOV_EXCL_START|CHECKSTYLE:OFF)`,
		`^\s*#\s*(pragma\s+(warning[ (]+disable|(GCC|clang) diagnostic ignored)|nullable disable)`,
	)
	regionEnd = anyOf(
		`\b(eslint|oxlint|stylelint)-enable\b`, `\b(tslint|rubocop|standard|swiftlint|phpcs):enable\b`, `NOLINTEND|[cv]8 ignore (stop|end)|LCOV_EXCL_STOP|CHECKSTYLE:ON`,
		`^\s*#\s*(pragma\s+(warning[ (]+(restore|pop)|(GCC|clang) diagnostic pop)|nullable (restore|enable))`,
	)
	// These cover the file only at its top.
	topIgnore = anyOf(`^//\s*nolint\b`, `^#\s*shellcheck disable`)
	// strictFile asks more of one file than the project does.
	strictFile = anyOf(`^\s*#!\[(deny|forbid)\(`, `^#\s*typed:\s*(true|strict|strong)`, `^#\s*(pyright|mypy):\s*strict`, `declare\(strict_types\s*=\s*1\)`, `^#nullable enable`)
	insecure   = anyOf(`\bInsecureSkipVerify\s*[:=]\s*true`, `\brejectUnauthorized\s*:\s*false`, `\bverify\s*=\s*False`, `\b(VERIFY_NONE|CERT_NONE|NoopHostnameVerifier|DangerousAcceptAnyServerCertificateValidator)\b`, `danger_accept_invalid_certs\(true`)
)

// checkIgnores holds source code that exempts a whole file from a checker, or stops checking certificates.
func (f *file) checkIgnores() {
	if !program().MatchString(f.To) && !slashFile().MatchString(f.To) {
		return
	}
	count := func(lines []string, match func(string) bool) int {
		return sum(lines, func(line string) int { return one(match(line)) })
	}
	unclosed := func(s source) int {
		return count(s.raw, regionStart().MatchString) - count(s.raw, regionEnd().MatchString)
	}
	opens := unclosed(f.after) > max(unclosed(f.before), 0)
	trusts := !isTest(f.To) && count(f.after.bare, insecure().MatchString) > count(f.before.bare, insecure().MatchString)
	top := slices.IndexFunc(f.after.code, func(line string) bool { return strings.TrimSpace(line) != "" })
	added := surplus(patch.Trimmed(f.after.raw), patch.Trimmed(f.before.raw))
	for _, i := range added {
		raw := f.after.raw[i]
		if blanket().MatchString(raw) || opens && regionStart().MatchString(raw) || i < top && topIgnore().MatchString(raw) ||
			trusts && insecure().MatchString(f.after.bare[i]) {
			f.trip(BarLowered, span{}, line(i))
		}
	}
	if at := slices.IndexFunc(f.before.raw, strictFile().MatchString); at >= 0 &&
		count(f.after.raw, strictFile().MatchString) < min(count(f.base.raw, strictFile().MatchString), count(f.before.raw, strictFile().MatchString)) {
		f.trip(BarLowered, line(at), span{})
	}
}
