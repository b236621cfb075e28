// Holds the mentions of a name against an origin.
#include "project/readers/readers.h"

#include <algorithm>

#include "project/configs/own_class.h"
#include "project/flow/flow.h"
#include "project/index/index.h"

namespace trainargs {
namespace {

using python::Mention;
using python::Referent;

/// Whether a holder has the setting from the origin.
enum class Holds : std::uint8_t { no, maybe, maybe_as_key, yes };

bool declares(const python::Lineage& lineage, std::string_view name) {
  return std::ranges::any_of(lineage.own, [&](const python::ClassDefinition* definition) {
    return definition->members.contains(name);
  });
}

/// Whether the module may copy a file's keys onto what its argparse gives.
bool fills_by_name(const python::Module& module) {
  return contains(module.text, "set_defaults(**") || !module.named("setattr").empty() ||
         contains(module.text, "__dict__.update(");
}

class Matcher {
 public:
  Matcher(std::string_view name, const SettingOrigin& origin, Index& index)
      : name_(name), origin_(origin), index_(index) {
    if (!origin.module || !origin.span.known) return;
    call_ = origin.module->object_named_at(origin.span.begin);
    if (call_)
      unpacked_ = python::Flow(*origin.module, &index).unpacked_by({origin.module, call_->node});
  }

  [[nodiscard]] std::optional<Reader> reader(const python::Module& module,
                                             const Mention& mention) const {
    if (call_ && (mention.way == Mention::Way::flag || is_own_key(module, mention)))
      return std::nullopt;
    Holds best = mention.holders.empty() ? Holds::maybe : Holds::no;
    bool is_exclusive = true;
    bool is_on_arguments = false;
    python::Guard on_the_way = python::Guard::deliberate;
    for (const Referent& holder : mention.holders) {
      const Holds holds = weigh(holder);
      best = std::max(best, holds);
      is_exclusive = is_exclusive && holds == Holds::yes;
      is_on_arguments = is_on_arguments || is_arguments(holder);
      if (holds == Holds::yes) on_the_way = std::min(on_the_way, holder.guard);
    }
    if (best == Holds::no) return std::nullopt;
    Reader found{module.path, mention.span, &module, mention.guard};
    found.is_write = mention.is_write;
    if (best == Holds::yes && mention.way == Mention::Way::attribute) {
      found.link = Reader::Link::followed;
      found.is_exclusive = is_exclusive;
      found.guard = std::max(found.guard, on_the_way);
    } else if (!is_on_arguments && !mention.holders.empty()) {
      // Beside code that makes arguments, an unknown object is as a rule their config.
      found.is_lookup = best == Holds::maybe_as_key || mention.way == Mention::Way::key ||
                        index_.training_in(module).makes_arguments;
    }
    return found;
  }

 private:
  static bool is_arguments(const Referent& holder) {
    return holder.is == Referent::Is::instance && !library_class(*holder.lineage).empty();
  }

  /// `options["name"] = ...` may be the very place where the origin gives the setting.
  [[nodiscard]] bool is_own_key(const python::Module& module, const Mention& mention) const {
    const Entry* entry = mention.is_write ? find_entry(call_->keywords, name_) : nullptr;
    return entry && &module == origin_.module && entry->key_span.begin == mention.span.begin;
  }

  [[nodiscard]] bool is_unpacked(const Referent& holder) const {
    return std::ranges::any_of(unpacked_, [&](const Referent& given) {
      return given.is == Referent::Is::unknown ||
             (given.module == holder.module && given.node == holder.node);
    });
  }

  [[nodiscard]] Holds weigh(const Referent& holder) const {
    using enum Referent::Is;
    switch (holder.is) {
      case instance: return weigh_instance(holder);
      case literal: return is_unpacked(holder) || !origin_.module ? Holds::maybe_as_key : Holds::no;
      case loaded: {
        if (call_) return is_unpacked(holder) ? Holds::maybe_as_key : Holds::no;
        const bool is_another = !holder.symbol.empty() && !origin_.recipe_name.empty() &&
                                holder.symbol != last_part(origin_.recipe_name, '/');
        return is_another ? Holds::no : Holds::maybe_as_key;
      }
      case flags: {
        if (call_) return Holds::no;
        const python::Object* parser = holder.module->object_at(holder.node);
        const bool is_declared = parser && parser->added_flags.contains(name_);
        if (!origin_.module && fills_by_name(*holder.module)) return Holds::maybe_as_key;
        return is_declared ? Holds::no : Holds::maybe;
      }
      case unknown:
      case outside:
      case rest: return Holds::maybe;
      case plain:
      case module:
      case function:
      case own_class:
      case parsed: break;
    }
    return Holds::no;
  }

  [[nodiscard]] Holds weigh_instance(const Referent& holder) const {
    const python::Object* made = holder.module->object_at(holder.node);
    const bool is_filled = holder.made == Referent::Made::called && made && made->is_partial;
    if (is_arguments(holder)) {
      if (holder.made == Referent::Made::declared) return Holds::maybe;
      if (call_) return made == call_ ? Holds::yes : Holds::no;
      if (holder.made == Referent::Made::parsed) return Holds::yes;
      if (!is_filled) return Holds::no;
      return !origin_.module && holder.is_from_file ? Holds::yes : Holds::maybe;
    }
    if (declares(*holder.lineage, name_)) return Holds::no;
    // What is built from a mapping, as `Namespace(**config)` or `Munch(config)` is, has that
    // mapping's keys.
    const bool is_wrapper = made && made->keywords.empty() && made->positional.size() == 1 &&
                            !made->positional[0].string();
    const bool may_wrap = !holder.lineage->own.empty() || is_filled || is_wrapper ||
                          holder.made != Referent::Made::called;
    return may_wrap ? Holds::maybe : Holds::no;
  }

  std::string_view name_;
  const SettingOrigin& origin_;
  Index& index_;
  const python::Object* call_ = nullptr;
  python::Referents unpacked_;  // by the call's `**`
};

}  // namespace

const ProjectIndex::FileSet& ProjectIndex::reach_of(const SettingOrigin& origin) {
  return kept(reaches_, {origin.module ? origin.module->path : "", origin.span.known}, [&] {
    const Files& files = python_files();
    if (!origin.module) return FileSet(files.size(), true);
    FileSet reach = only(*origin.module);
    // What a call makes may be imported or returned. A script's flags are read only below it.
    if (origin.span.known) reach = graph().with_importers(std::move(reach));
    reach = graph().with_imported(std::move(reach));
    // Modules that are imported by a computed name lie, as a rule, below the one that does so.
    NameSet open_folders;
    for (std::size_t at = 0; at < files.size(); ++at) {
      if (reach[at] &&
          (file_has(*files[at], "import_module") || file_has(*files[at], "__import__")))
        open_folders.insert(folder_of(files[at]->path));
    }
    for (const std::string& folder : open_folders) {
      for (std::size_t at = 0; at < files.size(); ++at)
        reach[at] = reach[at] || files[at]->path.starts_with(folder);
    }
    return reach;
  });
}

const std::vector<Mention>& ProjectIndex::mentions_in(const python::Module& module,
                                                      std::string_view name) {
  return kept(mentions_, {&module, std::string(name)},
              [&] { return find_mentions(module, name, index_); });
}

const std::vector<Reader>& ProjectIndex::text_readers_of(std::string_view name) {
  return kept(text_readers_, std::string(name), [&] {
    std::vector<Reader> found;
    for (const FileNotes* file : files_on(&ProjectIndex::texts_)) {
      const std::optional<Source> source =
          file->words.may_have(name) ? read_code(index_.files(), file->path) : std::nullopt;
      if (!source) continue;
      for (const Span& span : find_text_readers(source->text, name))
        found.push_back({.path = index_.shortened(file->path), .span = span, .is_lookup = true});
    }
    return found;
  });
}

std::vector<Reader> ProjectIndex::readers_of(std::string_view name, const SettingOrigin& origin) {
  const Matcher matcher(name, origin, index_);
  std::vector<Reader> found;
  const auto read = [&](const python::Module& module, const std::vector<Mention>& mentions) {
    for (const Mention& mention : mentions) {
      if (std::optional<Reader> reader = matcher.reader(module, mention))
        found.push_back(std::move(*reader));
    }
  };
  // The origin's own module counts even if the project ignores its file.
  if (origin.module) read(*origin.module, mentions_in(*origin.module, name));
  const std::string own_path = origin.module ? index_.absolute(origin.module->path) : "";
  const Files& files = python_files();
  const FileSet* reach = nullptr;
  for (const std::size_t at : files_that_may_have(name)) {
    const FileNotes& file = *files[at];
    if (file.path == own_path) continue;
    if (!reach) reach = &reach_of(origin);
    if (!(*reach)[at] || !file_has(file, name)) continue;
    if (const python::Module* module = index_.at(file.path)) {
      read(*module, mentions_in(*module, name));
    } else {
      found.push_back({index_.shortened(file.path), {}});  // it has the name, but cannot be parsed
    }
  }
  if (!origin.module) {
    const std::vector<Reader>& in_texts = text_readers_of(name);
    found.insert(found.end(), in_texts.begin(), in_texts.end());
  }
  return found;
}

}  // namespace trainargs
