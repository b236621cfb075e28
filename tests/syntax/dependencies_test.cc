#include "syntax/requirements/dependencies.h"

#include "../support/sandbox.h"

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
std::string trl_in(std::string_view path, std::string_view text) {
  const std::optional<DependencyFile> kind = dependency_file_kind(path);
  if (!kind) return "no such kind";
  const Dependencies found = read_dependencies(*kind, text);
  std::vector<std::string> parts;
  for (const Dependency& one : found.all) {
    if (one.package != "trl") continue;
    CHECK(one.span.begin < one.span.end);
    CHECK(one.span.end <= text.size());
    parts.push_back(concat(one.group.empty() ? "" : concat("[", one.group, "] "),
                           spelled(one.versions), one.is_conditional ? " if" : ""));
  }
  for (const std::string& include : found.includes) parts.push_back(concat("<", include, ">"));
  return join(parts, "; ");
}

using Cases = std::initializer_list<std::pair<std::string_view, std::string_view>>;

void check_specifiers(Notation notation, Cases cases) {
  for (const auto& one : cases) {
    CAPTURE(one.first);
    CHECK(spelled(parse_specifier(one.first, notation)) == one.second);
  }
}

void check_files(std::string_view path, Cases cases) {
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
               {"trl @ git+https://example.org/a/trl.git@v0.9.6", "0.9.6-0.9.7"},
               {"git+ssh://git@example.org/a/trl.git@main", "?"},
               {"-e git+https://example.org/a/fork@1a2b#egg=trl", "?"},
               {"trl=0.9", "?"}});
  CHECK(trl_in("notes.txt", "trl") == "no such kind");
}

TEST_CASE("pyproject.toml is read in the standard's form, Poetry's and uv's") {
  check_files(
      "pyproject.toml",
      {{"[project]\nkeywords = ['trl']\ndependencies = [\n  'trl>=0.9',\n]", "0.9.0-"},
       {"[project.optional-dependencies]\ntrain = ['trl<1']", "[train] -1.0.0"},
       {"[dependency-groups]\ndev = [{include-group = 'a'}, 'trl']", "[dev] -"},
       {"[tool.poetry.dependencies]\ntrl = '^0.9'", "0.9.0-0.10.0"},
       {"[tool.poetry.group.a.dependencies]\ntrl = {git = 'x'}", "[a] ?"},
       {"[tool.poetry.dependencies]\ntrl = [{version = '<1', python = '<3.9'}]", "-1.0.0 if"},
       {"project.dependencies = ['trl<1']\ntool.uv.sources.trl = {git = 'x'}", "?"},
       {"[tool.setuptools.dynamic]\ndependencies = {file = ['a.txt']}", "<a.txt>"},
       {"project.name = 'größe'\nproject.dependencies = ['trl<1']", "-1.0.0"},
       {"größe = 1", ""},
       {"project.dependencies = ['trl<1'", ""},
       {"project = 3\n[[\"", ""}});
  check_files("uv.lock", {{"[[package]]\nname = 'trl'\nversion = '0.9.6'\n"
                           "[[package]]\nname = 'x'\ndependencies = [{name = 'trl'}]",
                           "0.9.6-0.9.7 if"}});
  std::string deep_key = "a";
  for (int part = 0; part < 200'000; ++part) deep_key += ".a";
  CHECK(trl_in("poetry.lock", deep_key + " = 1").empty());
}

TEST_CASE("setup.py and setup.cfg are read without running them") {
  check_files("setup.py",
              {{"setup(keywords=['trl'], install_requires=['a', \"trl>=0.9\"])", "0.9.0-"},
               {"_deps: list[str] = [\n  # 'trl<1',\n  'trl==0.9.6',\n]", "0.9.6-0.9.7"},
               {"setup(extras_require={'a': ['b'], 'rl': ['trl<1']})", "[rl] -1.0.0"},
               {"'''Don't use\n'trl<1'\n'''\nprint('trl<1')", ""},
               {"setup(install_requires=['trl==0.' + MINOR, f'trl=={V}'])", "?; ?"},
               {"x = 'unclosed\\", ""}});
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
               {"dependencies: [", ""}});
}

}  // namespace
}  // namespace trainargs
