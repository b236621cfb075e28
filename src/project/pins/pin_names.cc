#include "project/pins/pin_names.h"

#include <algorithm>

#include "base/text.h"

namespace trainargs {
namespace {

constexpr std::string_view kWordBreaks = "-_. ";

bool is_setup_word(std::string_view word) {
  return among({"install", "installation", "setup", "env", "environment", "conda", "requirements",
                "requirement", "requires", "deps", "dependencies", "bootstrap"},
               word);
}

bool is_of_other_work(std::string_view word) {
  return among({"doc", "docs", "demo", "web", "webui", "gradio", "streamlit", "app", "lint", "test",
                "tests", "serve", "serving", "deploy", "infer", "inference", "eval", "benchmark"},
               word);
}

bool is_general_word(std::string_view word) {
  return is_setup_word(word) || among({"base", "main", "core", "common", "run", "train", "training",
                                       "finetune", "finetuning", "lock", "constraints"},
                                      word);
}

/// `Dockerfile.gpu` is the project's image, while `Dockerfile.jetson` is for some of its users.
bool is_of_usual_image(std::string_view word) {
  return is_general_word(word) || all_digits(word) || word.starts_with("cuda") ||
         among({"dockerfile", "containerfile", "gpu", "cpu", "dev", "prod"}, word);
}

PinRank rank_by_words(std::string_view name, PinRank general, PinRank particular,
                      bool (*is_general)(std::string_view) = is_general_word) {
  const std::string small = lower(name);
  const std::vector<std::string_view> words = split(small, kWordBreaks);
  if (std::ranges::any_of(words, is_of_other_work)) return PinRank::unrelated;
  return std::ranges::all_of(words, is_general) ? general : particular;
}

}  // namespace

bool speaks_of_setup(std::string_view name) {
  const std::string small = lower(name);
  return std::ranges::any_of(split(small, kWordBreaks), is_setup_word);
}

PinRank rank_of_group(std::string_view name) {
  return rank_by_words(name, PinRank::required, PinRank::extra);
}

PinRank rank_of_file(std::string_view name, DependencyFile kind) {
  using enum PinRank;
  const std::string_view stem = name.substr(0, name.rfind('.'));
  switch (kind) {
    case DependencyFile::requirements:
    case DependencyFile::conda_environment: return rank_by_words(stem, required, alternative);
    case DependencyFile::toml_lock:
    case DependencyFile::pipfile_lock:
    case DependencyFile::conda_lock: return rank_by_words(stem, locked, locked);
    case DependencyFile::dockerfile:
      return rank_by_words(name, installed, aside, is_of_usual_image);
    case DependencyFile::shell_script:
      return rank_by_words(stem, installed, speaks_of_setup(stem) ? installed : aside);
    case DependencyFile::pyproject:
    case DependencyFile::uv_settings:
    case DependencyFile::pixi:
    case DependencyFile::pipfile:
    case DependencyFile::setup_script:
    case DependencyFile::setup_config:
    case DependencyFile::script_header: break;
  }
  return required;
}

}  // namespace trainargs
