#include "syntax/document.h"

#include <array>
#include <utility>

#include "base/failure.h"
#include "base/limits.h"
#include "base/text.h"
#include "secrets/secrets.h"
#include "syntax/encoding.h"
#include "syntax/json/json.h"
#include "syntax/markdown/markdown.h"
#include "syntax/pickle/torch_file.h"
#include "syntax/python/limits.h"
#include "syntax/shell/launches.h"
#include "syntax/yaml/yaml.h"

namespace trainargs {
namespace {

using namespace std::string_view_literals;

bool is_trainer_state(std::string_view path) { return last_part(path, '/') == kTrainerStateName; }

void refuse_known_strangers(std::string_view bytes) {
  if (bytes.size() > 9 && bytes.substr(4, 5) == "\0\0\0\0{"sv)
    fail_weights("it is a safetensors file");
  if (bytes.starts_with("GGUF")) fail_weights("it is a GGUF file");
  if (bytes.starts_with("\x89HDF")) fail_weights("it is an HDF5 file");
  if (bytes.starts_with("\x1F\x8B")) {
    throw ReadFailure(Rule::corrupt_file, "the file is compressed with gzip", "unpack it first");
  }
}

void refuse_placeholders(std::string_view text) {
  if (trim(text).empty()) {
    throw ReadFailure(Rule::empty_file, "the file is empty", "copy or download it again");
  }
  if (text.starts_with("version https://git-lfs.")) {
    throw ReadFailure(Rule::lfs_pointer, "this is a Git LFS pointer, not the file itself",
                      "run `git lfs pull` in its repository");
  }
  const std::string start = lower(trim(text).substr(0, 9));
  if (start.starts_with("<!doctype") || start.starts_with("<html")) {
    throw ReadFailure(Rule::corrupt_file, "this is a web page, not the file itself",
                      "download it from the page's raw or resolve link");
  }
}

bool is_pickle(std::string_view bytes, std::optional<Syntax> promised) {
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with('\x80')) return true;
  if (promised == Syntax::pickle) {
    // Protocols 0 and 1 have no header, and a cut zip may have only part of its own.
    return bytes.substr(0, 1).find_first_of("c(}]") == 0 || bytes.starts_with("L1") ||
           (!bytes.empty() && "PK\x03"sv.starts_with(bytes));
  }
  return !promised && bytes.starts_with("ccopy_reg\n");
}

Syntax text_syntax(std::string_view text, std::optional<Syntax> promised) {
  if (promised && promised != Syntax::pickle) return *promised;
  text = trim(text);
  if (text.starts_with('{') || text.starts_with("\"{")) return Syntax::json;
  if (promised) fail_corrupt("it is not a torch file, a pickle or JSON");
  return text.starts_with("#!") ? Syntax::shell : Syntax::yaml;
}

void decode(std::string_view bytes, std::optional<Syntax> promised, Source& source,
            std::uint8_t index) {
  try {
    decode_text(bytes, source, index);
  } catch (const ReadFailure&) {
    if (promised != Syntax::pickle) throw;
    source.text.clear();
    fail_corrupt("it is not a torch file, a pickle or JSON");
  }
}

void refuse_bare_returns(std::string_view script, std::uint8_t index) {
  if (!contains(trim(script), "\r") || contains(trim(script), "\n")) return;
  throw ReadFailure(Rule::syntax_error,
                    "the lines end in a carriage return alone, so a shell reads them as one",
                    "save the script with Unix line ends", span_of(0, 0, index));
}

Document read_text(const Source& source, std::uint8_t index, Diagnostics& findings,
                   const ReadOptions& options) {
  Document document;
  if (source.syntax == Syntax::json) {
    // A long run has logged more rows than a tree may hold, and no rule reads them.
    document.root =
        read_json(source.text, index, findings, is_trainer_state(source.path) ? "log_history" : "");
    if (trim(document.root.text()).starts_with('{')) {  // json.dump(args.to_json_string(), f)
      document.root = read_inner_json(document.root.text(), document.root.span());
    }
  } else if (source.syntax == Syntax::yaml) {
    YamlDocument yaml = read_yaml(source.text, index, findings);
    if (yaml.second_document.known && !options.takes_streams)
      fail_several_documents("YAML", yaml.second_document);
    document = {.root = std::move(yaml.root),
                .class_name = std::move(yaml.class_name),
                .is_stream = yaml.second_document.known};
  } else {
    if (source.syntax == Syntax::shell) refuse_bare_returns(source.text, index);
    document.commands =
        launches_in(source.syntax == Syntax::markdown
                        ? commands_in_page(source.text, index)
                        : read_shell(source.text, index, {.sourced = options.sourced}),
                    source, findings);
  }
  return document;
}

Document read_any(std::string_view bytes, Source& source, std::uint8_t index, Diagnostics& findings,
                  const ReadOptions& options) {
  std::optional<Syntax> promised = syntax_by_name(source.path);
  if (promised == Syntax::python) promised.reset();  // it is named where a config belongs
  refuse_known_strangers(bytes);
  const std::size_t limit = byte_limit(source.path);
  if (bytes.size() > limit) fail_limit("the size of the file", limit);
  if (is_pickle(bytes, promised)) {
    PickledObject object = read_torch_file(bytes, findings);
    return {std::move(object.root), std::move(object.class_name), std::move(object.imports)};
  }
  if (bytes.size() > limits::kTextBytes && !is_trainer_state(source.path))
    fail_limit("the size of a text file", limits::kTextBytes);
  source.syntax = promised.value_or(Syntax::yaml);
  decode(bytes, promised, source, index);
  if (promised != Syntax::markdown) refuse_placeholders(source.text);
  source.syntax = text_syntax(source.text, promised);
  return read_text(source, index, findings, options);
}

/// Text pasted from a web page breaks in ways that a parser's own message does not name.
void explain_pasted_text(Diagnostic& finding, std::string_view text) {
  if (finding.rule != Rule::syntax_error || !finding.help.empty()) return;
  const Position where = Locator(text).locate(finding.span.begin);
  const std::string_view line = text.substr(where.line_begin, where.line_end - where.line_begin);
  if (trim(line).starts_with("```")) {
    finding.with_help("this line is a Markdown code fence: delete it");
  } else if (contains(line, "\u00A0") || contains(text.substr(0, where.line_begin), ":\u00A0")) {
    finding.with_help("a no-break space (U+00A0) is on or above this line: use a plain space");
  }
}

}  // namespace

std::optional<Syntax> syntax_by_name(std::string_view path) {
  static constexpr std::array<std::pair<std::string_view, Syntax>, 17> kExtensions{
      {{"json", Syntax::json},
       {"bin", Syntax::pickle},
       {"py", Syntax::python},
       {"ipynb", Syntax::python},
       {"yaml", Syntax::yaml},
       {"yml", Syntax::yaml},
       {"sh", Syntax::shell},
       {"sbatch", Syntax::shell},
       {"slurm", Syntax::shell},
       {"bash", Syntax::shell},
       {"md", Syntax::markdown},
       {"mdx", Syntax::markdown},
       {"markdown", Syntax::markdown},
       {"pkl", Syntax::pickle},
       {"pickle", Syntax::pickle},
       {"pt", Syntax::pickle},
       {"pth", Syntax::pickle}}};
  const std::string extension = lower(last_part(last_part(path, '.'), '/'));
  for (const auto& [known, syntax] : kExtensions) {
    if (known == extension) return syntax;
  }
  return std::nullopt;
}

std::size_t byte_limit(std::string_view path) {
  if (is_trainer_state(path)) return limits::kHistoryBytes;
  return path.ends_with(".ipynb") ? limits::kNotebookBytes : limits::kFileBytes;
}

std::optional<Document> read_document(std::string_view path, std::string_view bytes,
                                      Sources& sources, Diagnostics& findings,
                                      const ReadOptions& options) {
  const auto index = static_cast<std::uint8_t>(sources.size());
  sources.push_back({std::string(path)});
  try {
    Document document = read_any(bytes, sources.back(), index, findings, options);
    record_secrets(document.root, sources.back(), index, findings);
    return document;
  } catch (const ReadFailure& failure) {
    Value no_tree;
    record_secrets(no_tree, sources.back(), index, findings);
    findings.all().push_back(failure.finding());
    findings.all().back().span.source = index;
    explain_pasted_text(findings.all().back(), sources.back().text);
    return std::nullopt;
  }
}

}  // namespace trainargs
