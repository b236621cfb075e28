#include "model/runs/recipes.h"

#include <algorithm>
#include <utility>

#include "base/limits.h"
#include "base/text.h"
#include "catalog/classes.h"
#include "catalog/fields.h"
#include "model/runs/links.h"
#include "model/runs/load.h"
#include "project/configs/command_line.h"
#include "project/configs/python_prefilter.h"

namespace trainargs {
namespace {

Span in_source(Span span, std::uint8_t source) {
  span.source = source;
  return span;
}

/// The tree was read as the first source of an input of its own.
Value moved_to_source(Value value, std::uint8_t source) {
  if (List* items = value.list()) {
    for (Value& item : *items) item = moved_to_source(std::move(item), source);
  } else if (Mapping* entries = value.mapping()) {
    for (Entry& entry : *entries) {
      entry = {std::move(entry.key), moved_to_source(std::move(entry.value), source),
               in_source(entry.key_span, source)};
    }
  }
  const Span span = in_source(value.span(), source);
  return std::move(value).at(span);
}

/// A call with other keywords is for a namesake that no Trainer gets, as TRL's first PPOConfig.
bool fits_its_class(const Config& config) {
  if (!config.code || config.own_class) return true;
  const ClassInfo* known = find_class(config.class_name);
  return std::ranges::all_of(config.entries(), [&](const Entry& entry) {
    return entry.key.field() || (known && !versions_declaring(*known, entry.key).empty());
  });
}

/// Of several calls, we cannot tell which one runs.
Config* only_arguments(Input& input) {
  std::erase_if(input.configs,
                [](const Config& config) { return config.dialect == Dialect::code; });
  if (input.configs.size() != 1 || input.document.mapping()) return nullptr;
  Config& config = input.configs[0];
  const bool is_plain =
      config.dialect == Dialect::arguments &&
      config.chain[RunLink::settings].confidence != Confidence::guessed && !config.is_composed &&
      !config.is_snapshot &&
      !(config.code && (config.code->guard != python::Guard::none || config.code->is_patched));
  return is_plain && fits_its_class(config) ? &config : nullptr;
}

}  // namespace

bool names_a_recipe(const Word& word) {
  const std::optional<Syntax> syntax = syntax_by_name(word.text);
  return word.is_known() && (syntax == Syntax::yaml || syntax == Syntax::json);
}

const Word* recipe_of(const CommandLine& command) {
  const auto flag = std::ranges::find(command.flags, "config", &Flag::name);
  const bool by_flag = flag != command.flags.end() && command.positionals.empty();
  const std::vector<Word>& words = by_flag ? flag->words : command.positionals;
  return words.size() == 1 && names_a_recipe(words[0]) ? words.data() : nullptr;
}

std::optional<std::string> take_recipe(CommandLine& command) {
  if (const Word* recipe = recipe_of(command)) {
    std::string name = recipe->text;
    if (command.positionals.empty())
      command.flags.erase(std::ranges::find(command.flags, "config", &Flag::name));
    command.positionals.clear();
    return name;
  }
  if (!command.script.ends_with(".py") || passes_trainer_arguments(command)) return std::nullopt;
  command.flags.clear();
  command.positionals.clear();
  return command.script;
}

std::optional<Config> read_recipe(Index& index, std::string_view name, Sources& sources) {
  constexpr std::size_t kMostSources = 200;
  FileSystem& files = index.files();
  const std::optional<std::string> path = locate(files, name, sources[0].path);
  const std::optional<std::string> bytes =
      path ? files.read_start(*path, limits::kScriptBytes) : std::nullopt;
  if (!bytes || bytes->size() == limits::kScriptBytes || sources.size() > kMostSources)
    return std::nullopt;
  if (path->ends_with(".py") && !code_may_be_ours(*bytes)) return std::nullopt;
  Input input = load(
      files, {.path = *path, .is_argument = false, .reach = Reach::discovered, .modules = &index},
      *bytes);
  Config* found = only_arguments(input);
  if (!found) return std::nullopt;
  const auto source = static_cast<std::uint8_t>(sources.size());
  sources.push_back(std::move(input.sources[0]));
  return Config{.dialect = Dialect::arguments,
                .root = moved_to_source(std::move(found->root), source),
                .class_name = std::move(found->class_name),
                .is_partial = found->is_partial,
                .own_class = std::move(found->own_class)};
}

}  // namespace trainargs
