#include "fix/readers.h"

#include <algorithm>

#include "base/failure.h"
#include "base/text.h"
#include "catalog/fields.h"
#include "secrets/secrets.h"
#include "syntax/encoding.h"

namespace trainargs {
namespace {

/// "`.no_cuda` is read in train.py:3 and util.py:9".
std::string name_readers(std::string_view name, const std::vector<const Reader*>& readers) {
  constexpr std::size_t kMostNamed = 3;
  std::vector<std::string> places;
  for (const Reader* reader : readers) {
    const python::Module* module = reader->module;
    std::string place =
        module ? place_of(reader->path, Locator(module->text, module->cells), reader->span)
               : reader->path;
    if (std::ranges::count(places, place) == 0) places.push_back(std::move(place));
    if (places.size() == kMostNamed) break;
  }
  return concat("`", name, "` is also read in ", join(places, " and "));
}

/// Whether the new name holds just what the old one held, so that a reader can be renamed.
bool is_plain_rename(const Diagnostic& finding) {
  if (finding.fix.size() != 1 || finding.fix[0].kind != Edit::Kind::rename) return false;
  const std::optional<Field> field = find_field(finding.key);
  const Deprecation* deprecation = field ? deprecation_of(*field) : nullptr;
  return !deprecation || deprecation->step == StepKind::rename;
}

bool changes_a_name(const Diagnostic& finding) {
  return std::ranges::any_of(finding.fix, [](const Edit& edit) {
    return edit.kind == Edit::Kind::rename || edit.kind == Edit::Kind::remove;
  });
}

}  // namespace

ReaderSearch::ReaderSearch(RunFinder& runs, const Opened& file) : runs_(runs), file_(file) {
  for (const Config& config : file.input.configs) {
    // A trainer's keyword has no readers.
    if (config.dialect == Dialect::code) continue;
    note_places(config.root, config);
    for (const LinkedFile& linked : config.links) {
      if (linked.link == Link::fsdp_config) note_places(linked.root, config);
    }
  }
}

void ReaderSearch::note_places(const Value& tree, const Config& config) {
  if (!tree.mapping()) return;
  for (const Entry& entry : *tree.mapping()) {
    for (const Span& span : {entry.key_span, entry.value.span()})
      configs_.emplace(std::pair(span.source, span.begin), &config);
    note_places(entry.value, config);
  }
}

const std::vector<Reader>& ReaderSearch::readers_of(std::string_view name, const Config& config) {
  // The commands of one script have the same readers.
  const void* origin = config.code ? static_cast<const void*>(config.code.get()) : config.script;
  const auto [known, is_new] = readers_.try_emplace({std::string(name), origin});
  if (is_new) known->second = runs_.readers_of(name, file_.found, config);
  return known->second;
}

Readership ReaderSearch::of(const Diagnostic& finding) {
  const Edit& lead = finding.fix[0];
  if (lead.kind == Edit::Kind::respell) return {};
  const std::string_view name = last_part(finding.key, '.');
  const bool is_rename = is_plain_rename(finding);
  // Where the old attribute still exists, runs that do not set it give it another default than the
  // new one has. So a reader can be renamed only if it fails as it is, or sees no other run.
  const bool is_gone = finding.claim.is_failure() && finding.claim.holds_throughout();
  Readership readership;
  std::vector<const Reader*> left;
  std::vector<const Reader*> of_new_name;
  const auto [begin, end] = configs_.equal_range({lead.span().source, lead.span().begin});
  for (auto place = begin; place != end; ++place) {
    const Config& config = *place->second;
    for (const Reader& reader : readers_of(name, config)) {
      // The constructor ends with the same value, so only the file's own text reads otherwise.
      if (!changes_a_name(finding) && !reader.is_lookup) continue;
      const bool is_sure = reader.link == Reader::Link::followed &&
                           reader.guard != python::Guard::deliberate && changes_a_name(finding);
      if (is_sure && is_rename) readership.to_rename.push_back(reader);
      if (is_sure && is_rename && (is_gone || (reader.is_exclusive && config.code))) continue;
      if (is_sure && !is_rename) readership.breaks_a_reader = true;
      left.push_back(&reader);
    }
    if (lead.kind != Edit::Kind::rename) continue;
    for (const Reader& reader : readers_of(lead.replacement.text(), config)) {
      // The constructor hands the value of a renamed field on, and so its readers had it before.
      if (!is_rename || reader.is_lookup || (reader.is_write && config.code))
        of_new_name.push_back(&reader);
    }
  }
  if (!of_new_name.empty())
    readership.objection = name_readers(lead.replacement.text(), of_new_name);
  if (!left.empty()) readership.objection = name_readers(name, left);
  return readership;
}

Source source_of(const python::Module& module, FileSystem& files) {
  Source source{module.path, Syntax::python};
  if (module.cells.empty()) {
    try {
      decode_text(files.read(module.path, Streams::refuse), source, 0);
    } catch (const ReadFailure&) {
      source.encoding = {};  // it has changed, and so will not be written
    }
  } else {
    source.notebook = NotebookFile{{}, module.cells};
  }
  source.text = module.text;
  Value no_tree;
  Diagnostics told_in_its_turn;
  record_secrets(no_tree, source, 0, told_in_its_turn);
  return source;
}

}  // namespace trainargs
