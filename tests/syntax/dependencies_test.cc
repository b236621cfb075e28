#include "syntax/requirements/dependencies.h"

#include "../support/sandbox.h"
#include "base/failure.h"

namespace trainargs {
namespace {

std::string spelled(const VersionRange::Number& number) {
  if (number == VersionRange::kBeyondAll || number == VersionRange::Number{}) return "";
  return concat(std::to_string(number[0]), ".", std::to_string(number[1]), ".",
                std::to_string(number[2]));
}

/// "4.40.0-5.0.0", without the upper end; "?" if not understood.
std::string spelled(const std::optional<VersionRange>& range) {
  if (!range) return "?";
  std::vector<std::string> parts;
  for (const auto& [from, below] : range->intervals())
    parts.push_back(concat(spelled(from), "-", spelled(below)));
  return join(parts, ",");
}

/// What the file says of TRL: "[group] versions if", for each mention.
std::string trl_in(DependencyFile kind, std::string_view text) {
  Dependencies found;
  try {
    found = read_dependencies(kind, text);
  } catch (const ReadFailure&) {
    return "unread";
  }
  std::vector<std::string> parts;
  for (const Dependency& one : found.all) {
    if (one.package != "trl") continue;
    CHECK(one.span.begin < one.span.end);
    CHECK(one.span.end <= text.size());
    parts.push_back(concat(one.group.empty() ? "" : concat("[", one.group, "] "),
                           one.is_misread() ? "misread" : spelled(one.versions),
                           one.is_conditional ? " if" : "", one.is_fork ? " fork" : "",
                           one.overrides ? " override" : "", one.upgrades ? " upgrade" : ""));
  }
  for (const Include& include : found.includes) parts.push_back(concat("<", include.path, ">"));
  return join(parts, "; ");
}

std::string trl_in(std::string_view path, std::string_view text) {
  const std::optional<DependencyFile> kind = dependency_file_kind(path);
  return kind ? trl_in(*kind, text) : "no such kind";
}

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void check_specifiers(Notation notation, Cases cases) {
  for (const auto& one : cases) {
    CAPTURE(one.first);
    CHECK(spelled(parse_specifier(one.first, notation)) == one.second);
  }
}

template <typename PathOrKind>
void check_files(PathOrKind path, Cases cases) {
  for (const auto& one : cases) {
    CAPTURE(one.first);
    CHECK(trl_in(path, one.first) == one.second);
  }
}

TEST_CASE("a specifier means what it means to its installer") {
  check_specifiers(Notation::pip, {{"", "-"},
                                   {"==4.40", "4.40.0-4.40.1"},
                                   {"== 4.40.*", "4.40.0-4.41.0"},
                                   {">=4.40, <5", "4.40.0-5.0.0"},
                                   {">4.40,<=4.50,", "4.40.1-4.50.1"},
                                   {"~=4.40", "4.40.0-5.0.0"},
                                   {"~=4.40.1", "4.40.1-4.41.0"},
                                   {"!=4.40.*", "-4.40.0,4.41.0-"},
                                   {"==5.0.0rc1+cpu", "5.0.0-5.0.1"},
                                   {"==4.40.0.dev0", "4.39.999999-4.40.1"},
                                   {">5,<4", ""},
                                   {"=4.40", "?"},
                                   {"^4.40", "?"},
                                   {"~=4", "?"},
                                   {"==", "?"},
                                   {",", "?"},
                                   {"==1!4.40", "?"},
                                   {"==${V}", "?"},
                                   {"==99999999999", "?"}});
  check_specifiers(Notation::poetry, {{"*", "-"},
                                      {"4.40.1", "4.40.1-4.40.2"},
                                      {"^4.40", "4.40.0-5.0.0"},
                                      {"^0.24.1", "0.24.1-0.25.0"},
                                      {"~4.40.1", "4.40.1-4.41.0"},
                                      {">=4.40 <4.42 || ^5", "4.40.0-4.42.0,5.0.0-6.0.0"}});
  check_specifiers(
      Notation::conda,
      {{"=4.40", "4.40.0-4.41.0"}, {"==4.40", "4.40.0-4.40.1"}, {"4.40|4.41", "4.40.0-4.42.0"}});
}

TEST_CASE("requirements files are read as pip reads them") {
  check_files("requirements/train.txt",
              {{"TRL[vllm] (>=0.9)  # why\r\n", "0.9.0-"},
               {"# trl==0.9\ntrl-extras==1\n--index-url https://example.org/trl", ""},
               {"trl==0.9.6 \\\n  --hash=sha256:00 \\\n  --hash=sha256:01\n", "0.9.6-0.9.7"},
               {"trl<0.9; python_version < '3.9'", "-0.9.0 if"},
               {"-r a.txt\n-cb.txt\n--requirement=c.txt", "<a.txt>; <b.txt>; <c.txt>"},
               {"trl @ git+https://example.org/a/trl.git@v0.9.6", "0.9.6-0.9.7 fork"},
               {"git+ssh://git@example.org/a/trl.git@main", "? fork"},
               {"-e git+https://example.org/a/fork@1a2b#egg=trl", "? fork"},
               {"trl=0.9\ntrl 0.9\ntrl==${V}", "misread; misread; misread"},
               {"trl=0.9.6=pypi_0", "0.9.6-0.9.7"}});
  CHECK(trl_in("notes.txt", "trl") == "no such kind");
}

TEST_CASE("pyproject.toml is read in the standard's form, Poetry's and uv's") {
  check_files(
      "pyproject.toml",
      {{"[project]\nkeywords = ['trl']\ndependencies = [\n  'trl>=0.9',\n]", "0.9.0-"},
       {"[project.optional-dependencies]\ntrain = ['trl<1']", "[train] -1.0.0"},
       {"[dependency-groups]\ndev = [{include-group = 'a'}, 'trl']", "[dev] -"},
       {"[tool.poetry.dependencies]\ntrl = '^0.9'", "0.9.0-0.10.0"},
       {"[tool.poetry.group.a.dependencies]\ntrl = {git = 'x'}", "[a] ? fork"},
       {"[tool.poetry.dependencies]\ntrl = [{version = '<1', python = '<3.9'}]", "-1.0.0 if"},
       {"project.dependencies = ['trl<1']\ntool.uv.sources.trl = {git = 'x'}",
        "-1.0.0; ? fork override"},
       {"[tool.setuptools.dynamic]\ndependencies = {file = ['a.txt']}", "<a.txt>"},
       {"project.name = 'größe'\nproject.dependencies = ['trl<1']", "-1.0.0"},
       {"tool.uv.override-dependencies = ['trl<1']", "-1.0.0 override"},
       {"tool.poetry.dependencies.trl = {git = 'h/huggingface/trl', tag = 'v0.9.6'}",
        "0.9.6-0.9.7"},
       {"[tool.pixi.pypi-dependencies]\ntrl = '<1'", "-1.0.0"},
       {"project.dependencies = ['trl<1'", "unread"},
       {"project = 3\n[[\"", "unread"}});
  check_files("uv.lock", {{"[[package]]\nname = 'trl'\nversion = '0.9.6'\n"
                           "[[package]]\nname = 'x'\ndependencies = [{name = 'trl'}]",
                           "0.9.6-0.9.7"}});
  std::string deep_key = "a";
  for (int part = 0; part < 200'000; ++part) deep_key += ".a";
  CHECK(trl_in("poetry.lock", deep_key + " = 1") == "unread");
}

TEST_CASE("setup.py and setup.cfg are read without running them") {
  check_files(
      "setup.py",
      {{"setup(keywords=['trl'], install_requires=['a', \"trl>=0.9\"])", "0.9.0-"},
       {"_deps: list[str] = [\n  # 'trl<1',\n  'trl==0.9.6',\n]", "0.9.6-0.9.7"},
       {"setup(extras_require={'a': ['b'], 'rl': ['trl<1']})", "[rl] -1.0.0"},
       {"'''Don't use\n'trl<1'\n'''\nprint('trl<1')", ""},
       {"setup(install_requires=['trl==0.' + MINOR, f'trl=={V}'])", "misread; misread"},
       {"x = 'unclosed\\", "unread"},
       {"extras['rl'] = ['trl<1']\nif old:\n  deps.append('trl<2')", "[rl] -1.0.0; -2.0.0 if"},
       {"setup(description='trl 2: a study', install_requires=a + ['trl<1'])", "-1.0.0"},
       {"deps = ['trl=={}'.format(v), 'trl<1' if old else 'trl']", "misread; -1.0.0 if; - if"}});
  check_files("setup.cfg", {{"[isort]\nknown =\n  trl\n[options]\ninstall_requires =\n  a\n"
                             "  trl>=0.9  # why\n[options.extras_require]\nrl = trl<1",
                             "0.9.0-; [rl] -1.0.0"},
                            {"[options]\ninstall_requires = file: a.txt", "<a.txt>"}});
}

TEST_CASE("a conda environment is read with its pip section") {
  check_files("environment.yml",
              {{"dependencies:\n- conda-forge::trl=0.9.6=pyh_0", "0.9.6-0.9.7"},
               {"dependencies:\n- trl >=0.9,<1", "0.9.0-1.0.0"},
               {"dependencies:\n- pip:\n  - trl==0.9.6\n  - -r a.txt", "0.9.6-0.9.7; <a.txt>"},
               {"dependencies: [", "unread"}});
}

TEST_CASE("a tag, an archive and a wheel name their version") {
  constexpr std::string_view kExact = "0.9.6-0.9.7";
  check_files("base.in", {{"git+https://h/huggingface/trl@0.9.6#egg=trl[peft]", kExact},
                          {"git+https://me:pw@h/huggingface/trl.git@refs/tags/v0.9.6", kExact},
                          {"git+https://h/huggingface/trl@v0.9-release", "0.9.0-0.10.0"},
                          {"git+https://h/huggingface/trl@v0.9.6-Preview", "?"},
                          {"git+https://h/huggingface/trl@1234567", "?"},
                          {"https://h/huggingface/trl/archive/refs/tags/v0.9.6.tar.gz", kExact},
                          {"trl @ https://h/lab/rl/archive/main.zip", "? fork"},
                          {"https://h/p/trl-0.9.6-py3-none-any.whl#sha256=00", kExact},
                          {"./wheels/trl-0.9.6+cpu-py3-none-any.whl\ntrl-0.9.6.tar.gz",
                           "0.9.6-0.9.7; 0.9.6-0.9.7"},
                          {"trl @ file:///croot/trl_17/work", "?"},
                          {"https://h/p/trl_extras-0.9.6-py3-none-any.whl", ""}});
  for (const std::string_view name : {"MANIFEST.in", "config.h.in", "Dockerfile.md", "run.sh"})
    CHECK(trl_in(name, "trl") == "no such kind");
}

TEST_CASE("Pipenv, pixi, PDM and pylock.toml") {
  check_files("Pipfile",
              {{"[packages]\ntrl = '==0.9.6'\n[dev-packages]\ntrl = '*'", "0.9.6-0.9.7; [dev] -"},
               {"[packages]\ntrl = {git = 'x', ref = 'v0.9.6'}", "0.9.6-0.9.7 fork"}});
  check_files("Pipfile.lock", {{R"({"default": {"trl": {"version": "==0.9.6"}}})", "0.9.6-0.9.7"},
                               {R"({"develop": {"trl": {"git": "x", "ref": "1a"}}})", "? fork"},
                               {"{", "unread"}});
  check_files("pixi.toml",
              {{"[dependencies]\ntrl = '0.9.*'", "0.9.0-0.10.0"},
               {"[feature.rl.target.linux-64.pypi-dependencies]\ntrl = {version = '<1'}",
                "[rl] -1.0.0 if"}});
  check_files("pixi.lock", {{"version: 6\npackages:\n- conda: https://h/trl-0.9.6-pyh_0.conda\n"
                             "- pypi: https://h/trl-0.8.1-py3-none-any.whl\n  requires:\n  - trl<1",
                             "0.9.6-0.9.7; 0.8.1-0.8.2"},
                            {"version: 6\n<<<<<<< ours\n", "unread"}});
  check_files("pdm.lock",
              {{"[[package]]\nname = 'trl'\nversion = '0.9.6'\ngit = 'x'", "0.9.6-0.9.7 fork"}});
  check_files("pylock.gpu.toml", {{"[[packages]]\nname = 'trl'\nversion = '0.9.6'", "0.9.6-0.9.7"},
                                  {"[[packages]]\nname = 'trl'\ndirectory.path = '.'", "?"}});
}

TEST_CASE("a script's header is read as PEP 723 says") {
  check_files(
      DependencyFile::script_header,
      {{"#!/bin/x\r\n# /// script\r\n# dependencies = [\r\n#\r\n#  'trl<1',\r\n# ]\r\n# ///\r\nx",
        "-1.0.0"},
       {"# /// script\n# dependencies = ['trl<1']\nx = 1\n# ///", ""},
       {"x = 1  # /// script\n# dependencies = ['trl<1']\n# ///", ""},
       {"# /// scripts\n# dependencies = ['trl<1']\n# ///", ""},
       {"# /// script\n# dependencies = ['trl<1'\n# ///", "unread"}});
}

TEST_CASE("install commands are read in scripts and Dockerfiles") {
  check_files(DependencyFile::shell_script,
              {{"V=0.9.6\nsudo python3 -m pip -q install --no-deps trl==$V", "0.9.6-0.9.7"},
               {"uv pip install -qU 'trl<1' -r a.txt", "-1.0.0 upgrade; <a.txt>"},
               {"conda create -n trl -c trl python=3.10 trl=0.9", "0.9.0-0.10.0"},
               {"echo pip install trl\n# pip install trl\npip uninstall trl\napt install trl", ""},
               {"pip install trl>=0.9", "-"},
               {"pip3.11 install trl==$1", "misread"}});
  check_files("docker/Dockerfile.gpu",
              {{"FROM a\nARG V=0.9.6\nLABEL it's\nRUN apt update && \\ \r\n  # don't\n\n"
                "  pip install \\\n  trl==${V}\n",
                "0.9.6-0.9.7"},
               {"env V 0.9.6\nrun --mount=type=cache pip install trl==$V", "0.9.6-0.9.7"},
               {R"(RUN ["pip", "install", "trl[a]>=0.9,<1"])", "0.9.0-1.0.0"},
               {"RUN <<EOF\npip install 'trl<1'\nEOF\nCOPY <<A b\nit's\nA\nRUN pip install trl",
                "-1.0.0; -"},
               {"# RUN pip install trl\nCMD pip install \\\n trl", ""},
               {"RUN pip install 'trl", "unread"}});
}

}  // namespace
}  // namespace trainargs
