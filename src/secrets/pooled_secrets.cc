#include "secrets/pooled_secrets.h"

#include <utility>

#include "secrets/redacted.h"

namespace trainargs {

void PooledSecrets::add(const std::vector<std::string>& secrets) {
  for (const std::string& secret : secrets) {
    secrets_.insert(secret);
    lengths_.insert(secret.size());
  }
}

void PooledSecrets::hide_in(std::string& text) const {
  std::set<std::string_view> repeated;
  for (const std::size_t length : lengths_) {
    for (std::size_t at = 0; at + length <= text.size(); ++at) {
      const auto found = secrets_.find(std::string_view(text).substr(at, length));
      if (found != secrets_.end()) repeated.insert(*found);
    }
  }
  if (repeated.empty()) return;
  Sources holder(1);
  holder[0].secrets.values.assign(repeated.begin(), repeated.end());
  text = redact(std::move(text), holder).text();
}

void PooledSecrets::hide_in(Value& value) const {
  if (secrets_.empty()) return;
  if (List* items = value.list()) {
    for (Value& item : *items) hide_in(item);
  } else if (Mapping* members = value.mapping()) {
    for (Entry& member : *members) {
      std::string key(member.key);
      hide_in(key);
      member.key = key;
      hide_in(member.value);
    }
  } else if (const Unknown* unknown = value.unknown()) {
    Unknown hidden = *unknown;
    hide_in(hidden.label);
    value = std::move(hidden);
  } else if (value.string()) {
    std::string text = *value.string();
    hide_in(text);
    value = std::move(text);
  }
}

std::vector<std::string> secrets_of(const Sources& sources) {
  std::vector<std::string> all;
  for (const Source& source : sources)
    all.insert(all.end(), source.secrets.values.begin(), source.secrets.values.end());
  return all;
}

}  // namespace trainargs
