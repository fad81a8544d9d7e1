#include "oracle/plugin.h"

#include <dlfcn.h>
#include <link.h>

#include <cstring>
#include <fstream>

#include "oracle/plugin_support.h"

namespace encfuzz {
namespace {

struct Library {
  const encfuzz_oracle* api;
  decltype(&encfuzz_abilities_v1) abilities;
  decltype(&encfuzz_detail_v1) detail;
};

// dlopen dies of SIGBUS on a library whose copying broke off. The section headers come last.
bool is_cut_short(const std::filesystem::path& path) {
  ElfW(Ehdr) header{};
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&header), sizeof header);
  std::error_code error;
  return std::memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ehsize == sizeof header &&
         header.e_shoff > std::filesystem::file_size(path, error);
}

Result<Library> load(const std::filesystem::path& path) {
  if (is_cut_short(path))
    return bad_input("cannot load the plugin: {} is cut short; build or install it again",
                     path.string());
  // Never closed: LLVM's registries do not survive being unloaded. Binding now spares every forked
  // worker from doing it again.
  void* library = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) return bad_input("cannot load the plugin: {}", dlerror());
  const auto entry =
      reinterpret_cast<decltype(&encfuzz_oracle_v1)>(dlsym(library, "encfuzz_oracle_v1"));
  if (entry == nullptr)
    return bad_input(
        "{} does not export encfuzz_oracle_v1, and so is not a plugin for this encfuzz; build it "
        "with this version's encfuzz_oracle.h",
        path.string());
  const encfuzz_oracle* api = entry();
  if (api == nullptr || api->name == nullptr || api->version == nullptr || api->open == nullptr)
    return bad_input("{} must give a name, a version and an open function", path.string());
  return Library{
      api,
      reinterpret_cast<decltype(&encfuzz_abilities_v1)>(dlsym(library, "encfuzz_abilities_v1")),
      reinterpret_cast<decltype(&encfuzz_detail_v1)>(dlsym(library, "encfuzz_detail_v1"))};
}

}  // namespace

std::vector<const char*> option_pointers(const PluginConfig& config) {
  std::vector<const char*> options;
  options.reserve(config.options.size() + 1);
  for (const std::string& option : config.options) options.push_back(option.c_str());
  options.push_back(nullptr);
  return options;
}

Plugin::Plugin(const encfuzz_oracle* api, DetailFunction detail, void* state, uint32_t abilities)
    : api_(api),
      detail_(detail),
      state_(
          state, api->close != nullptr ? api->close : +[](void*) {}),
      abilities_(abilities) {}

Result<PluginInfo> Plugin::info_of(const std::filesystem::path& path) {
  ENCFUZZ_TRY(library, load(path));
  PluginInfo info;
  copy_text(library.api->name, info.name.data(), info.name.size());
  copy_text(library.api->version, info.version.data(), info.version.size());
  return info;
}

Result<Plugin> Plugin::open(const PluginConfig& config) {
  ENCFUZZ_TRY(library, load(config.path));
  const auto [api, abilities, detail] = library;
  const std::vector<const char*> options = option_pointers(config);
  const encfuzz_config arguments{config.target.c_str(), options.data()};
  std::array<char, ENCFUZZ_MAX_MESSAGE + 1> message{};
  void* state = api->open(&arguments, message.data());
  if (state == nullptr)
    return std::unexpected(Error{Error::Cause::unknown_target,
                                 fmt::format("{} {} cannot check {}: {}", api->name, api->version,
                                             config.target, message.data())});
  return Plugin(
      api, detail, state,
      abilities != nullptr ? abilities(state) : ~(ENCFUZZ_CAN_VARY_FEATURES | ENCFUZZ_CAN_LAY_OUT));
}

encfuzz_operation Plugin::function(encfuzz_stage operation) const {
  const std::array functions = {api_->decode, api_->encode, api_->print, api_->assemble,
                                api_->features};
  return operation < functions.size() ? functions[operation] : nullptr;
}

PluginInfo Plugin::info() const {
  PluginInfo info;
  copy_text(api_->name, info.name.data(), info.name.size());
  copy_text(api_->version, info.version.data(), info.version.size());
  for (unsigned operation = 0; operation <= ENCFUZZ_FEATURES; ++operation)
    if (function(static_cast<encfuzz_stage>(operation)) != nullptr)
      info.operations |= 1U << operation;
  if (detail_ != nullptr) info.operations |= ENCFUZZ_CAN_DETAIL | ENCFUZZ_CAN_FOLLOW;
  info.operations =
      (info.operations | ENCFUZZ_CAN_VARY_FEATURES | ENCFUZZ_CAN_LAY_OUT) & abilities_;
  return info;
}

void Plugin::run(encfuzz_stage operation, std::span<encfuzz_item> items,
                 std::span<encfuzz_detail> details) const {
  if (operation == ENCFUZZ_DECODE && detail_ != nullptr &&
      (items[0].want & ENCFUZZ_WANT_DETAIL) != 0)
    return detail_(state_.get(), items.data(), details.data(), items.size());
  function(operation)(state_.get(), items.data(), items.size());
}

std::string Plugin::describe() const {
  std::string text;
  const auto append = [](void* sink, const char* piece, size_t size) {
    static_cast<std::string*>(sink)->append(piece, size);
  };
  if (api_->describe != nullptr) api_->describe(state_.get(), append, &text);
  return text;
}

}  // namespace encfuzz
