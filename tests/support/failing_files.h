// A disk on which the nth change goes wrong.
#pragma once

#include <cstdint>

#include "fs/forwarding_file_system.h"

namespace trainargs {

enum class Mishap : std::uint8_t {
  one_failure,
  full_disk,  // from then on no bytes can be written, but names can change
  kill,       // from then on nothing happens
};

/// Flushes are counted and not made: nothing here cuts the power, and they are slow.
class FailingFiles final : public ForwardingFileSystem {
 public:
  FailingFiles(FileSystem& files, Mishap mishap, int nth)
      : ForwardingFileSystem(files), mishap_(mishap), left_(nth) {}

  [[nodiscard]] bool has_struck() const { return left_ < 0; }

  std::unique_ptr<PendingFile> create(const std::string& path, const std::string& model) override {
    return std::make_unique<File>(*this, ForwardingFileSystem::create(path, model));
  }
  std::string remove(const std::string& path) override {
    return fails(Needs::nothing) ? kCause : ForwardingFileSystem::remove(path);
  }
  std::string rename(const std::string& from, const std::string& to) override {
    return fails(Needs::nothing) ? kCause : ForwardingFileSystem::rename(from, to);
  }
  std::string flush(const std::string& /*path*/) override {
    return fails(Needs::room) ? kCause : "";
  }

 private:
  static constexpr const char* kCause = "No space left on device";
  enum class Needs : std::uint8_t { nothing, room };

  class File final : public PendingFile {
   public:
    File(FailingFiles& files, std::unique_ptr<PendingFile> file)
        : files_(files), file_(std::move(file)) {}
    void append(std::string_view bytes) override { file_->append(bytes); }
    void commit() override {
      failed_ = files_.fails(Needs::room);
      if (!failed_) file_->commit();
    }
    [[nodiscard]] std::string failure() const override {
      return failed_ ? kCause : file_->failure();
    }

   private:
    FailingFiles& files_;
    std::unique_ptr<PendingFile> file_;
    bool failed_ = false;
  };

  bool fails(Needs needs) {
    if (left_-- >= 0) return has_struck();
    return mishap_ == Mishap::kill || (mishap_ == Mishap::full_disk && needs == Needs::room);
  }

  Mishap mishap_;
  int left_;
};

}  // namespace trainargs
