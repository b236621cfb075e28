#include "cli/arguments.h"

#include <algorithm>
#include <cstdlib>
#include <cxxopts.hpp>

#include "base/failure.h"
#include "base/system/paths.h"
#include "base/system/system.h"
#include "cli/options.h"
#include "secrets/secrets.h"
#include "syntax/json/json.h"

namespace trainargs {
namespace {

constexpr std::string_view kVersionLine = "trainargs " TRAINARGS_VERSION "\n";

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

/// Whether `word` is meant as text by a field of these types, though it may be JSON too:
/// `run_name=1.10`, `hub_revision=1e5`, `report_to=None`.
bool stays_text(std::string_view word, const Value& as_json, Types types) {
  if ((types & kStringType) == 0 || as_json.string() || word == "null") return false;
  if (as_json.is_null()) return (types & ~kNullType) == kStringType;
  if (as_json.number()) return (types & (kIntegerType | kNumberType)) == 0;
  return (types & type_of(as_json)) == 0;
}

Value assigned_value(std::string_view key, std::string_view word, Release release) {
  const std::optional<Field> field = find_field(key);
  Types types = field ? era_of(*field, release).types : Types{};
  // A name may be a number in a file, but on a command line it is always text.
  if (field && era_of(*field, release).flag == FlagKind::text)
    types &= static_cast<Types>(~(kIntegerType | kNumberType));
  try {
    Value as_json = read_inner_json(among({"True", "False"}, word) ? lower(word)
                                    : word == "None"               ? "null"
                                                                   : std::string(word));
    if (!stays_text(word, as_json, types)) return as_json;
  } catch (const ReadFailure& failure) {
    if ((word.starts_with('{') || word.starts_with('[')) && (types & ~kNullType) != kStringType)
      throw UsageError(concat("--set ", masked(key), ": ", failure.what()));
  }
  return Value(word).as(Form::plain);
}

Entry assignment(const std::string& text, Release release) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == std::string::npos) throw UsageError("--set takes FIELD=VALUE");
  Entry entry{text.substr(0, equals), {}};
  entry.value = assigned_value(entry.key, std::string_view(text).substr(equals + 1), release);
  Value probe = Mapping{entry};
  withhold_secrets(probe);
  if (holds_unknown(probe))
    throw UsageError(concat("--set ", masked(entry.key),
                            ": secrets are never written; pass them in the environment"));
  return entry;
}

void read_path_list(Arguments& arguments, FileSystem& files, const std::string& file,
                    bool null_separated) {
  try {
    const std::string list = files.read(file, Streams::read);
    for (const std::string_view path :
         split(list, null_separated ? std::string_view("\0", 1) : "\r\n"))
      arguments.paths.emplace_back(path);
  } catch (const ReadFailure& failure) {
    throw UsageError(concat("--files-from ", file, ": ", failure.what()));
  }
}

Format format_argument(std::string_view name) {
  constexpr std::array<std::string_view, 7> kFormats{"text",  "json", "markdown", "github",
                                                     "sarif", "csv",  "concise"};
  return static_cast<Format>(std::ranges::find(kFormats, name) - kFormats.begin());
}

unsigned jobs_argument(const std::string& number) {
  constexpr std::size_t kMostDigits = 3;
  if (!all_digits(number) || number.size() > kMostDigits)
    throw UsageError("-j takes a number of threads below 1000");
  return static_cast<unsigned>(std::stoul(number));
}

std::int64_t devices_argument(const std::string& number) {
  constexpr std::size_t kMostDigits = 6;
  if (!all_digits(number) || number.size() > kMostDigits || std::stoi(number) == 0)
    throw UsageError("--devices takes a number from 1 to 999999");
  return std::stoi(number);
}

void add_rules(std::vector<Rule>& rules, const std::string& names) {
  for (const std::string_view name : split(names, ", ")) rules.push_back(rule_argument(name));
}

void require_value(const Option& option, const std::string& value) {
  const std::string_view name = last_part(option.names, ',');
  // cxxopts would take the next flag for the value.
  const bool names_nothing = option.id == OptionId::select && split(value, ", ").empty();
  if (value.empty() || value.starts_with("--") || names_nothing)
    throw UsageError(concat("--", name, " needs a value: ", option.value));
  if (!is_upper(option.value[0]) && !among(split(option.value, "|"), value))
    throw UsageError(concat("--", name, " takes ", option.value, ", not `", masked(value), "`"));
}

/// What can be read only once all options are known.
struct Deferred {
  std::vector<std::string> assignments;
  bool null_separated = false;
  bool minimal = false;
  bool full = false;
};

void take(Arguments& a, Deferred& later, OptionId id, const std::string& value) {
  const bool on = word_as_boolean(value).value_or(true);
  const std::vector<std::string_view> items = split(value, ",");
  using enum OptionId;
  // clang-format off
  switch (id) {
    case to:            a.target = stack_argument(value, a.warnings); break;
    case from:          a.source = stack_argument(value, a.warnings); break;
    case fsdp_config:   a.fsdp_config = value; break;
    case fsdp_version:  a.migrate.fsdp_version = std::stoi(value); break;
    case devices:       a.migrate.devices = devices_argument(value); break;
    case set:           later.assignments.push_back(value); break;
    case keep:          for (const auto item : items) { a.migrate.keep.emplace(item); } break;
    case drop:          for (const auto item : items) { a.migrate.drop.emplace_back(item); } break;
    case minimal:       later.minimal = on; break;
    case full:          later.full = on; break;
    case new_defaults:  a.migrate.new_defaults = on; break;
    case best_effort:   a.migrate.best_effort = on; break;
    case output:        a.destination.file = value; break;
    case out_dir:       a.destination.folder = value; break;
    case dry_run:       a.policy.dry_run = on; break;
    case force:         a.policy.force = on; break;
    case replace:       a.replace = on; break;
    case no_origin:     a.no_origin = on; break;
    case exit_on_write: a.exit_on_write = on; break;
    case report:        a.report = value; break;
    case format:        a.style.format = format_argument(value); a.format_was_given = true; break;
    case fix:           a.fix = on; break;
    case unsafe_fixes:  a.unsafe_fixes = on; break;
    case diff:          a.diff = on; break;
    case strict:        a.strict = on; break;
    case ignore:        add_rules(a.rules.ignored, value); break;
    case select:        add_rules(a.rules.selected, value); break;
    case error:         add_rules(a.rules.errors, value); break;
    case columns:       for (const auto item : items) { a.columns.emplace_back(trim(item)); } break;
    case baseline:      a.baseline = value; break;
    case update_baseline: a.update_baseline = on; break;
    case statistics:    a.statistics = on; break;
    case exit_zero:     a.exit_zero = on; break;
    case stdin_filename: a.stdin_filename = value; break;
    case hook:          a.hook = on; break;
    case allow_dirty:   a.allow_dirty = on; break;
    case all:           a.all = on; break;
    case jobs:          a.jobs = jobs_argument(value); break;
    case files_from:    a.path_lists.push_back(value); break;
    case null:          later.null_separated = on; break;
    case exclude:       a.excludes.push_back(value); break;
    case color:         a.color = value; break;
    case quiet:         a.style.quiet = on; break;
    case verbose:       a.style.verbose = on; break;
    case version:       a.help = kVersionLine; break;
    case help:          break;  // the parser writes it
  }
  // clang-format on
}

/// Errs on the side of yes: cxxopts decides what is an option.
bool may_be_given(std::string_view names, const std::vector<std::string>& words) {
  const std::string_view name = last_part(names, ',');
  return std::ranges::any_of(words, [&](std::string_view word) {
    if (word.starts_with("--")) return word.substr(2).starts_with(name);
    return word.starts_with('-') && name != names && word.find(names[0]) != std::string_view::npos;
  });
}

void respell_paths(Arguments& a) {
  for (std::vector<std::string>* list : {&a.paths, &a.path_lists, &a.excludes}) {
    for (std::string& path : *list) path = os::own_spelling(std::move(path));
  }
  for (std::string* path : {&a.fsdp_config, &a.destination.file, &a.destination.folder, &a.report,
                            &a.baseline, &a.stdin_filename})
    *path = os::own_spelling(std::move(*path));
}

void parse_options(Arguments& arguments, const CommandHelp& command,
                   const std::vector<std::string>& words, FileSystem& files) {
  cxxopts::Options parser(concat("trainargs ", command.name), concat(command.about, ".\n"));
  parser.custom_help(concat("[OPTIONS] ", command.operands)).set_width(100);
  std::vector<const char*> argv;
  argv.reserve(words.size());
  for (const std::string& word : words) argv.push_back(word.c_str());
  // Declaring every option would cost a fifth of one conversion.
  const bool lists_all = may_be_given("h,help", words);
  for (const Option& option : command.options) {
    if (!lists_all && !may_be_given(option.names, words)) continue;
    parser.add_options()(
        std::string(option.names), std::string(option.about),
        option.value.empty() ? cxxopts::value<bool>() : cxxopts::value<std::string>(),
        std::string(option.value));
  }
  const cxxopts::ParseResult parsed = parser.parse(static_cast<int>(argv.size()), argv.data());
  if (parsed.count("help") > 0) arguments.help = parser.help();
  // As the value of an option, cxxopts would split a path at its commas.
  arguments.paths = parsed.unmatched();
  Deferred later;
  for (const cxxopts::KeyValue& given : parsed.arguments()) {
    const Option& option = *std::ranges::find_if(command.options, [&](const Option& known) {
      return last_part(known.names, ',') == given.key();
    });
    if (!option.value.empty()) require_value(option, given.value());
    take(arguments, later, option.id, given.value());
  }
  for (const std::string& file : arguments.path_lists)
    read_path_list(arguments, files, file, later.null_separated);
  respell_paths(arguments);
  // These find each file's own pins.
  if (!among({"check", "upgrade"}, command.name)) {
    arguments.migrate.to = single_stack(files, arguments.target, arguments.paths);
    arguments.migrate.from = single_stack(files, arguments.source, arguments.paths);
  }
  for (const std::string& text : later.assignments)
    arguments.migrate.set.push_back(
        assignment(text, arguments.migrate.to.release().value_or(kLatest)));
  if (later.minimal && later.full) throw UsageError("--minimal and --full exclude each other");
  if (later.minimal || later.full)
    arguments.migrate.extent = later.full ? Extent::full : Extent::minimal;
  if (command.name == "check" && arguments.unsafe_fixes && !arguments.fix && !arguments.diff)
    arguments.warnings.emplace_back("warning: --unsafe-fixes does nothing without --fix or --diff");
}

}  // namespace

Style Arguments::style_for(const Stream& stream) const {
  Style chosen = style;
  chosen.color = color == "always" ||
                 (color == "auto" && os::variable("NO_COLOR").empty() && stream.is_terminal());
  return chosen;
}

Arguments parse_arguments(std::vector<std::string> words, FileSystem& files) {
  Arguments arguments;
  if (words.empty())
    throw UsageError(
        "give a command: migrate, upgrade, check, pins, show, list, diff, explain or schema");
  if (among({"--help", "-h", "help"}, words[0])) arguments.help = overview();
  if (words[0] == "--version") arguments.help = kVersionLine;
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
    parse_options(arguments, *command, words, files);
  } catch (const cxxopts::exceptions::exception& error) {
    throw UsageError(masked(error.what()));
  }
  merge_duplicates(arguments.migrate.set);
  return arguments;
}

}  // namespace trainargs
