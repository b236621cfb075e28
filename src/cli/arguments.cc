#include "cli/arguments.h"

#include <algorithm>
#include <cstdlib>
#include <cxxopts.hpp>

#include "catalog/rules.h"
#include "cli/disk.h"
#include "cli/options.h"
#include "read/failure.h"
#include "read/json.h"
#include "value/secrets.h"

namespace trainargs {
namespace {

std::string overview() {
  constexpr std::size_t kWidth = 10;
  std::string text =
      "Convert, check and compare the training arguments of Hugging Face Transformers.\n\nUsage: "
      "trainargs COMMAND [OPTIONS]\n\n";
  for (const CommandHelp& command : kCommands) {
    text += concat("  ", command.name, std::string(kWidth - command.name.size(), ' '),
                   command.about, "\n");
  }
  return text +
         "\n`trainargs COMMAND --help` lists the options, and `trainargs --version` prints the "
         "version.\n";
}

bool serves(const Option& option, std::string_view command) {
  return option.commands.empty() || contains(option.commands, command);
}

[[noreturn]] void refuse_name(std::string_view what, std::string_view name,
                              std::span<const std::string_view> names) {
  const std::string_view meant = nearest(name, names);
  throw UsageError(concat("unknown ", what, " `", name, "`",
                          meant.empty() ? "" : concat("; did you mean `", meant, "`?")));
}

Entry assignment(const std::string& text) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) throw UsageError("--set takes FIELD=VALUE");
  const std::string_view word = std::string_view(text).substr(equals + 1);
  Entry entry{text.substr(0, equals), Value(word).as(Form::plain)};
  const std::optional<Field> field = find_field(entry.key);
  const bool only_text = field && (era_of(*field, kLatest).types & ~kNullType) == kStringType;
  try {
    if (!only_text || word == "null" || word.starts_with('"')) {
      entry.value = read_inner_json(among({"True", "False"}, word) ? lower(word)
                                    : word == "None"               ? "null"
                                                                   : std::string(word));
    }
  } catch (const ReadFailure& failure) {
    if (word.starts_with('{') || word.starts_with('['))
      throw UsageError(concat("--set ", entry.key, ": ", failure.what()));
  }
  Value probe = Mapping{entry};
  Diagnostics secrets;
  withhold_secrets(probe, secrets);
  if (has_gap(probe))
    throw UsageError(concat("--set ", masked(entry.key),
                            ": secrets are never written; pass them in the environment"));
  return entry;
}

void read_path_list(Arguments& arguments, const std::string& file, bool null_separated) {
  try {
    const std::string list = disk::read(file);
    for (const std::string_view path :
         split(list, null_separated ? std::string_view("\0", 1) : "\r\n"))
      arguments.paths.emplace_back(path);
  } catch (const ReadFailure& failure) {
    throw UsageError(concat("--files-from ", file, ": ", failure.what()));
  }
  arguments.paths_from_list = true;
}

void take_switch(Arguments& a, std::string_view name, bool on) {
  const std::initializer_list<std::pair<std::string_view, bool*>> switches{
      {"minimal", &a.migrate.minimal},
      {"full", &a.migrate.full},
      {"best-effort", &a.migrate.best_effort},
      {"dry-run", &a.dry_run},
      {"force", &a.force},
      {"exit-on-write", &a.exit_on_write},
      {"fix", &a.fix},
      {"unsafe-fixes", &a.unsafe_fixes},
      {"diff", &a.diff},
      {"strict", &a.strict},
      {"hook", &a.hook},
      {"all", &a.all},
      {"quiet", &a.style.quiet},
      {"verbose", &a.style.verbose}};
  for (const auto& [known, flag] : switches) {
    if (known == name) *flag = on;
  }
}

void take_value(Arguments& a, const Option& option, std::string_view name,
                const std::string& value) {
  constexpr std::array<std::string_view, 5> kFormats{"text", "json", "markdown", "github", "sarif"};
  constexpr std::size_t kMostDigits = 3;
  // cxxopts would take the next flag for the value.
  if (value.empty() || value.starts_with("--"))
    throw UsageError(concat("--", name, " needs a value: ", option.value));
  if (!is_upper(option.value[0]) && !among(split(option.value, "|"), value)) {
    throw UsageError(concat("--", name, " takes ", option.value, ", not `", value, "`"));
  }
  if (name == "to") a.migrate.to = release_argument(value, a.warnings);
  if (name == "from") a.migrate.from = release_argument(value, a.warnings);
  if (name == "fsdp-config") a.fsdp_config = value;
  if (name == "fsdp-version") a.migrate.fsdp_version = std::stoi(value);
  if (name == "set") a.migrate.set.push_back(assignment(value));
  if (name == "output") a.output = value;
  if (name == "out-dir") a.out_dir = value;
  if (name == "report") a.report = value;
  if (name == "exclude") a.excludes.push_back(value);
  if (name == "color") a.color = value;
  for (const std::string_view item : split(value, ",")) {
    if (name == "keep") a.migrate.keep.emplace(item);
    if (name == "drop") a.migrate.drop.emplace_back(item);
    if (name == "ignore") a.ignored.push_back(rule_argument(item));
  }
  if (name == "format") {
    a.style.format = static_cast<Format>(std::ranges::find(kFormats, value) - kFormats.begin());
    a.format_was_given = true;
  }
  if (name == "jobs") {
    if (!all_digits(value) || value.size() > kMostDigits)
      throw UsageError("-j takes a number of threads below 1000");
    a.jobs = static_cast<unsigned>(std::stoul(value));
  }
}

/// Errs on the side of yes: cxxopts decides what is an option.
bool may_be_given(std::string_view names, const std::vector<std::string>& words) {
  const std::string_view name = last_part(names, ',');
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (word.starts_with("--")) return word.substr(2).starts_with(name);
    return word.starts_with('-') && name != names && word.find(names[0]) != std::string_view::npos;
  });
}

void parse_options(Arguments& arguments, const CommandHelp& command,
                   const std::vector<std::string>& words) {
  cxxopts::Options parser(concat("trainargs ", command.name), concat(command.about, ".\n"));
  parser.custom_help(concat("[OPTIONS] ", command.operands)).set_width(100);
  std::vector<const char*> argv;
  argv.reserve(words.size());
  for (const std::string& word : words) argv.push_back(word.c_str());
  // Declaring every option would cost a fifth of one conversion.
  const bool lists_all = may_be_given("h,help", words);
  for (const Option& option : kOptions) {
    if (!serves(option, command.name) || !(lists_all || may_be_given(option.names, words)))
      continue;
    parser.add_options()(
        std::string(option.names), std::string(option.about),
        option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>(),
        std::string(option.value));
  }
  const cxxopts::ParseResult parsed = parser.parse(static_cast<int>(argv.size()), argv.data());
  if (parsed.count("help") > 0) arguments.help = parser.help();
  if (parsed.count("version") > 0) arguments.help = "trainargs " TRAINARGS_VERSION "\n";
  // As the value of an option, cxxopts would split a path at its commas.
  arguments.paths = parsed.unmatched();
  for (const cxxopts::KeyValue& given : parsed.arguments()) {
    const Option& option = *std::ranges::find_if(kOptions, [&](const Option& known) {
      return serves(known, command.name) && last_part(known.names, ',') == given.key();
    });
    if (option.value.empty()) {
      take_switch(arguments, given.key(), word_as_boolean(given.value()).value_or(true));
    } else {
      take_value(arguments, option, given.key(), given.value());
    }
    if (given.key() == "files-from")
      read_path_list(arguments, given.value(), parsed.count("null") > 0);
  }
}

}  // namespace

Style Arguments::style_for(const Stream& stream) const {
  Style chosen = style;
  const char* no_color = std::getenv("NO_COLOR");
  chosen.color = color == "always" ||
                 (color == "auto" && !(no_color && *no_color != '\0') && stream.is_terminal());
  return chosen;
}

Release release_argument(std::string_view text, std::vector<std::string>& warnings) {
  const std::optional<NamedRelease> named = parse_release(text);
  if (!named) {
    throw UsageError(concat("`", text,
                            "` is no release of Transformers that we know: give one from ",
                            describe(all_releases()), ", or latest"));
  }
  if (named->beyond_catalog) {
    warnings.push_back(concat("warning[unknown-release]: ", text,
                              " is newer than the catalog, and is treated as ", name_of(kLatest)));
  }
  return named->release;
}

Rule rule_argument(std::string_view name) {
  if (const std::optional<Rule> rule = find_rule(name)) return *rule;
  std::vector<std::string_view> names;
  for (const RuleInfo& rule : kRules) names.push_back(rule.name);
  refuse_name("rule", name, names);
}

Arguments parse_arguments(std::vector<std::string> words) {
  Arguments arguments;
  if (words.empty())
    throw UsageError("give a command: migrate, check, show, diff, explain or schema");
  if (among({"--help", "-h", "help"}, words[0])) arguments.help = overview();
  if (words[0] == "--version") arguments.help = "trainargs " TRAINARGS_VERSION "\n";
  if (!arguments.help.empty()) return arguments;
  const auto* command = std::ranges::find(kCommands, words[0], &CommandHelp::name);
  if (command == kCommands.end()) {
    std::vector<std::string_view> names;
    names.reserve(kCommands.size());
    for (const CommandHelp& known : kCommands) names.push_back(known.name);
    refuse_name("command", words[0], names);
  }
  arguments.command = words[0];
  if (const auto rest = std::ranges::find(words, "--"); rest != words.end()) {
    arguments.training_words.emplace(rest + 1, words.end());
    words.erase(rest, words.end());
  }
  try {
    parse_options(arguments, *command, words);
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(masked(error.what()));
  }
  merge_duplicates(arguments.migrate.set);
  return arguments;
}

}  // namespace trainargs
