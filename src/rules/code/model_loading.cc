#include "rules/code/model_loading.h"

#include <algorithm>

#include "base/text.h"
#include "catalog/successors.h"
#include "project/index/word_filter.h"
#include "syntax/python/rewrites.h"
#include "syntax/python/shapes.h"

namespace trainargs {
namespace {

using python::Kind;
using python::NodeId;

/// By how the library names its classes.
bool is_model_class(std::string_view symbol) {
  const std::string_view name = last_part(symbol, '.');
  return contains(name, "Model") || contains(name, "For");
}

bool is_quantization_keyword(std::string_view name) {
  return name.starts_with("load_in_") || name.starts_with("bnb_4bit_") ||
         name.starts_with("llm_int8_");
}

/// "False" and "None" say nothing, "True" says it for sure, and an expression may.
std::string when(const python::Tree& tree, const std::vector<NodeId>& tests, std::string text) {
  std::vector<std::string> open;
  for (const NodeId test : tests) {
    if (tree.text_of(test) == "True") return text;
    if (!among({"False", "None"}, tree.text_of(test))) open.push_back(as_operand(tree, test));
  }
  return open.empty() ? "" : concat(text, " if ", join(open, " or "), " else None");
}

void replace_keywords(const python::Tree& tree, const std::vector<NodeId>& keywords,
                      std::string_view name, const std::string& value, Rewriting& fix) {
  for (const NodeId keyword : keywords) {
    if (keyword == keywords[0] && !value.empty()) {
      fix.add({python::replace_node(tree, keyword, concat(name, "=", value))});
    } else {
      fix.add(python::remove_element(tree, keyword));
    }
  }
}

/// Beside a `quantization_config`, the old keywords could only repeat it.
void quantize(ModuleSubject& code, NodeId call, bool has_config, Rewriting& fix) {
  const python::Tree& tree = code.tree;
  std::vector<NodeId> keywords;
  std::vector<NodeId> switches;
  std::vector<std::string_view> texts;
  for (const NodeId one : tree.children(call, 1)) {
    if (tree.kind(one) != Kind::keyword || !is_quantization_keyword(tree.text_of(tree.child(one))))
      continue;
    keywords.push_back(one);
    if (among({"False", "None"}, tree.text_of(tree.child(one, 1)))) continue;
    if (tree.text_of(one).starts_with("load_in_")) switches.push_back(tree.child(one, 1));
    texts.push_back(tree.text_of(one));
  }
  std::string config;
  if (!has_config && !switches.empty()) {
    config = when(tree, switches,
                  concat(fix.import(code.at(call), "transformers", "BitsAndBytesConfig"), "(",
                         join(texts, ", "), ")"));
  }
  replace_keywords(tree, keywords, "quantization_config", config, fix);
}

void offer_successor(ModuleSubject& code, NodeId keyword, const LoadingKeyword& old,
                     Finding& finding) {
  const python::Tree& tree = code.tree;
  const NodeId call = tree.parent(keyword);
  const NodeId given = keyword_value(tree, call, old.to);
  Rewriting fix(code.module);
  std::string_view caveat;
  if (is_quantization_keyword(old.name)) {
    finding.with_help(concat("pass `quantization_config=BitsAndBytesConfig(", old.name, "=...)`"));
    quantize(code, call, given != 0, fix);
    if (given != 0 && tree.kind(given) != Kind::call)
      caveat = "the fix trusts `quantization_config` to say the same";
  } else if (given != 0) {
    finding.with_help(concat("`", old.to, "` replaced it"));
    fix.add(python::remove_element(tree, keyword));
    caveat = "the call gives both, and they may differ";
  } else if (old.value.empty()) {
    finding.with_help(concat("it is now called `", old.to, "`"));
    fix.add({python::replace_node(tree, tree.child(keyword), std::string(old.to))});
  } else {
    finding.with_help(concat("pass `", old.to, "=\"", old.value, "\"`"));
    replace_keywords(tree, {keyword}, old.to,
                     when(tree, {tree.child(keyword, 1)}, concat("\"", old.value, "\"")), fix);
  }
  if (tree.kind(tree.last_child(call)) == Kind::double_starred && caveat.empty())
    caveat = "what the call unpacks may have the new keyword too";
  code.offer(finding, fix, {Library::transformers, old.taking_successor}, caveat);
}

/// The names of the keyword in the call, and in the dicts of this file that it unpacks.
std::vector<NodeId> places_of(ModuleSubject& code, NodeId call, std::string_view name) {
  const python::Tree& tree = code.tree;
  std::vector<NodeId> lists{call};
  for (const python::Referent& dict : code.flow.unpacked_by(code.at(call))) {
    if (dict.is == python::Referent::Is::literal && dict.module == &code.module)
      lists.push_back(dict.node);
  }
  std::vector<NodeId> places;
  for (const NodeId list : lists) {
    for (const NodeId entry : tree.children(list)) {
      const NodeId key = tree.child(entry);
      if (tree.kind(entry) == Kind::keyword
              ? tree.text_of(key) == name
              : tree.kind(entry) == Kind::pair && literal_text(tree, key) == name)
        places.push_back(key);
    }
  }
  return places;
}

}  // namespace

std::vector<Loading> loadings_in(ModuleSubject& code) {
  const python::Tree& tree = code.tree;
  std::vector<Loading> found;
  for (const NodeId name : code.module.named("from_pretrained")) {
    const NodeId method = tree.parent(name);
    if (!tree.is_child(name, Kind::attribute, 1) || !tree.is_child(method, Kind::call)) continue;
    for (const python::Referent& owner : code.flow.values(code.at(tree.child(method)))) {
      const std::shared_ptr<const python::Lineage> lineage = code.flow.lineage_of_class(owner);
      if (!lineage || own_method(*lineage, "from_pretrained")) continue;
      const auto base = std::ranges::find_if(lineage->outside, [](const std::string& symbol) {
        return symbol.starts_with("transformers.");
      });
      if (base == lineage->outside.end()) continue;
      found.push_back({tree.parent(method), is_model_class(*base), !lineage->own.empty()});
      break;
    }
  }
  return found;
}

NameSet model_classes_in(const python::Module& module) {
  const python::Tree& tree = module.tree;
  NameSet classes;
  for (const NodeId method : module.named("from_pretrained")) {
    const std::string_view owner = last_part(tree.text_of(tree.child(tree.parent(method))), '.');
    const auto ends_in = [&](std::string_view word) { return owner.ends_with(word); };
    if (std::ranges::none_of(std::array{"Tokenizer", "Config", "Processor", "PeftModel"}, ends_in))
      classes.emplace(owner);
  }
  return classes;
}

void check_model_loading(ModuleSubject& code, Findings& findings) {
  std::vector<LoadingKeyword> named;
  std::ranges::copy_if(kLoadingKeywords, std::back_inserter(named), [&](const LoadingKeyword& old) {
    return has_word(code.module.text, old.name);
  });
  if (named.empty()) return;
  for (const auto& [call, is_of_model, is_of_own_class] : loadings_in(code)) {
    for (const LoadingKeyword& old : named) {
      // A tokenizer or a config passes over a keyword that it does not know.
      const bool is_token = old.to == "token";
      const std::optional<Prediction> what = is_of_model || is_token
                                                 ? code.unless(Library::transformers, old.releases,
                                                               call, is_of_model ? kCrash : kAdvice)
                                                 : std::nullopt;
      for (const NodeId key : what ? places_of(code, call, old.name) : std::vector<NodeId>()) {
        const NodeId entry = code.tree.parent(key);
        const bool is_in_call = code.tree.parent(entry) == call;
        Finding& finding =
            findings.add(what->doubted_if(is_of_own_class, "the project's class may take it")
                             .doubted_if(!is_in_call, "code may take it out of the dict"),
                         Rule::removed_key, old.name, code.tree.span(key),
                         concat("`", old.name, "` was removed from `from_pretrained` in ",
                                code.version_that_lost(Library::transformers, old.releases)));
        finding.with_help(concat("`", old.to, "` replaced it"));
        if (code.tree.kind(entry) == Kind::keyword) {
          offer_successor(code, entry, old, finding);
        } else if (is_token) {
          Rewriting fix(code.module);
          fix.add({python::replace_node(code.tree, key,
                                        python::python_literal(old.to, code.tree.text_of(key)))});
          code.offer(finding, fix, {Library::transformers, old.taking_successor});
        }
      }
    }
  }
}

}  // namespace trainargs
