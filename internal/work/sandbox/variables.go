package sandbox

import (
	"slices"
	"strings"

	"github.com/buddhi/buddhi/internal/base/proc"
	"github.com/buddhi/buddhi/internal/base/text"
)

// pathVariables name a toolchain, certificates or a local mirror. What they name is readable.
var pathVariables = strings.Fields(`
	SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS NIX_SSL_CERT_FILE GIT_SSL_CAINFO GIT_SSL_CAPATH
	PIP_CERT PIP_FIND_LINKS UV_FIND_LINKS NPM_CONFIG_CAFILE CARGO_HTTP_CAINFO HEX_CACERTS_PATH LOCALE_ARCHIVE TZDIR
	GOROOT RUSTUP_HOME PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX NVM_DIR FNM_DIR VOLTA_HOME NODENV_ROOT ASDF_DIR ASDF_DATA_DIR MISE_DATA_DIR
	RBENV_ROOT GEM_PATH SDKMAN_DIR JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME ANDROID_HOME ANDROID_SDK_ROOT DOTNET_ROOT FLUTTER_ROOT
	DEVELOPER_DIR SDKROOT PLAYWRIGHT_BROWSERS_PATH UV_PYTHON_INSTALL_DIR`)

// plainVariables say how to build and where to download. None says where a cache is: those go to the sandbox's home.
var plainVariables = strings.Fields(`
	PATH USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY
	CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH MAKEFLAGS
	MACOSX_DEPLOYMENT_TARGET NIX_CC* NIX_BINTOOLS* NIX_CFLAGS_* NIX_LDFLAGS* NIX_LD NIX_LD_LIBRARY_PATH
	GOFLAGS GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE GOTOOLCHAIN GOEXPERIMENT GOMAXPROCS CGO_*
	RUSTUP_TOOLCHAIN RUSTUP_DIST_SERVER RUSTUP_AUTO_INSTALL RUSTFLAGS RUST_BACKTRACE CARGO_BUILD_JOBS CARGO_NET_* CARGO_HTTP_PROXY CARGO_REGISTRIES_*_INDEX
	PYENV_VERSION PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE PYTHONUTF8 CONDA_DEFAULT_ENV PIP_*INDEX* PIP_TRUSTED_HOST PIP_PROXY PIP_*TIMEOUT
	PIP_DISABLE_PIP_VERSION_CHECK UV_INDEX UV_*INDEX_URL UV_DEFAULT_INDEX UV_NATIVE_TLS UV_PYTHON UV_*_MIRROR
	NODE_OPTIONS NODENV_VERSION NPM_CONFIG_*REGISTRY NPM_CONFIG_*PROXY NPM_CONFIG_UPDATE_NOTIFIER YARN_REGISTRY YARN_NPM_REGISTRY_SERVER
	COREPACK_NPM_REGISTRY COREPACK_ENABLE_* COREPACK_INTEGRITY_KEYS ASDF_*_VERSION MISE_*_VERSION RBENV_VERSION BUNDLE_MIRROR__*
	JAVA_TOOL_OPTIONS MAVEN_OPTS GRADLE_OPTS MVNW_REPOURL DOTNET_CLI_TELEMETRY_OPTOUT HEX_MIRROR PUB_HOSTED_URL`)

// allowedVariables gives the listed variables without their credentials, and the user's own choice as it is.
func allowedVariables(environ, more []string) []string {
	var env []string
	for _, entry := range proc.Only(environ, slices.Concat(pathVariables, plainVariables)...) {
		if entry = withoutLogins(entry); strings.HasPrefix(entry, "PATH=") || !text.HoldsToken(entry) && !passwordOption().MatchString(entry) {
			env = append(env, entry)
		}
	}
	return append(env, proc.Only(environ, more...)...)
}

var (
	urlLogin       = text.Pattern(`(://|^\w+=)[^\s/"'<>]+@`)
	passwordOption = text.Pattern(`(?i)-[DP]\S*(password|token|secret)\S*=`)
)

// withoutLogins keeps an address that has a login, so that a tool fails at its mirror and turns to no public registry.
func withoutLogins(s string) string { return urlLogin().ReplaceAllString(s, "$1") }

// openVariables is the environment where the sandbox is not ours. What the user's own passes on is up to it.
func (s Sandbox) openVariables(means Means) []string {
	env := proc.Environ(s.Environ, proc.ForTests)
	if means == None {
		env = slices.DeleteFunc(env, func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return text.SecretName(name)
		})
	}
	return append(env, proc.Only(s.Environ, s.Variables...)...)
}
