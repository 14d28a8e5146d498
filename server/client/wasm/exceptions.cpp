// The run-time half of C++ exceptions, which Debian's wasm32 libc++ was built without.
//
// The compiler and the engine do the unwinding. What is left is to hold the thrown object and to
// choose a handler, by the Itanium C++ ABI and WebAssembly's tool conventions. It matches classes
// with single inheritance, and pointers only by their exact type.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <stdexcept>
#include <string_view>
#include <typeinfo>

namespace {

/// It lies just before the thrown object.
struct alignas(std::max_align_t) Thrown {
  const std::type_info* type = nullptr;
  void* (*destroy)(void*) = nullptr;
  Thrown* outer = nullptr;
  int handlers = 0;
  bool rethrown = false;

  void* object() { return this + 1; }
};

Thrown* innermost_caught = nullptr;

/// For when memory has run out, which is what is then thrown.
struct {
  Thrown head;
  std::byte room[64];
} emergency;

Thrown* head_of(void* object) { return static_cast<Thrown*>(object) - 1; }

const std::type_info* base_of(const std::type_info& type) {
  struct SingleInheritance {
    const void* table;
    const char* name;
    const std::type_info* base;
  };
  return typeid(type) == typeid(typeid(std::bad_alloc))
             ? reinterpret_cast<const SingleInheritance&>(type).base
             : nullptr;
}

/// A null `wanted` is `catch (...)`.
bool catches(const std::type_info* wanted, const std::type_info* type) {
  while (wanted != nullptr && type != nullptr && *type != *wanted) {
    type = base_of(*type);
  }
  return type != nullptr;
}

std::int32_t read_leb128(const std::uint8_t*& at, bool is_signed = false) {
  std::uint32_t value = 0;
  unsigned shift = 0;
  do {
    value |= (*at & 0x7FU) << shift;
    shift += 7;
  } while ((*at++ & 0x80U) != 0);
  const bool negative = is_signed && shift < 32 && (at[-1] & 0x40U) != 0;
  return static_cast<std::int32_t>(negative ? value | (~0U << shift) : value);
}

/// The number of the first handler of a landing pad that takes this type, or 0.
int select_handler(const std::uint8_t* table, std::uint32_t landing_pad,
                   const std::type_info* type) {
  table += 2;  // two encodings, which WebAssembly fixes
  const std::int32_t to_types = read_leb128(table);
  const auto* types = reinterpret_cast<const std::type_info* const*>(table + to_types);
  ++table;
  const std::int32_t to_actions = read_leb128(table);
  const std::uint8_t* const actions = table + to_actions;

  std::int32_t first_action = 0;
  for (std::uint32_t pad = 0; pad <= landing_pad; ++pad) {
    read_leb128(table);
    first_action = read_leb128(table);
  }
  for (const std::uint8_t* action = actions + first_action - 1; first_action != 0;) {
    const std::int32_t handler = read_leb128(action, true);
    if (handler > 0 && catches(types[-handler], type)) {
      return handler;
    }
    const std::uint8_t* link = action;
    const std::int32_t to_next = read_leb128(link, true);
    if (to_next == 0) {
      break;
    }
    action += to_next;
  }
  return 0;
}

}  // namespace

extern "C" {

struct {
  std::uint32_t landing_pad;
  const std::uint8_t* table;
  int handler;
} __wasm_lpad_context;

int _Unwind_CallPersonality(void* thrown) {
  auto& context = __wasm_lpad_context;
  context.handler =
      select_handler(context.table, context.landing_pad, static_cast<Thrown*>(thrown)->type);
  return 0;
}

void* __cxa_allocate_exception(std::size_t size) noexcept {
  void* memory = std::malloc(sizeof(Thrown) + size);
  if (memory == nullptr && size > sizeof emergency.room) {
    std::abort();
  }
  return (new (memory != nullptr ? memory : &emergency) Thrown)->object();
}

void __cxa_free_exception(void* object) noexcept {
  if (head_of(object) != &emergency.head) {
    std::free(head_of(object));
  }
}

[[noreturn]] void __cxa_throw(void* object, std::type_info* type, void* (*destroy)(void*)) {
  head_of(object)->type = type;
  head_of(object)->destroy = destroy;
  __builtin_wasm_throw(0, head_of(object));
  __builtin_unreachable();
}

[[noreturn]] void __cxa_rethrow() {
  innermost_caught->rethrown = true;
  __builtin_wasm_throw(0, innermost_caught);
  __builtin_unreachable();
}

void* __cxa_begin_catch(void* caught) noexcept {
  auto* thrown = static_cast<Thrown*>(caught);
  thrown->rethrown = false;
  if (thrown->handlers++ == 0) {
    thrown->outer = innermost_caught;
    innermost_caught = thrown;
  }
  return thrown->object();
}

void __cxa_end_catch() {
  Thrown* thrown = innermost_caught;
  if (--thrown->handlers > 0) {
    return;
  }
  innermost_caught = thrown->outer;
  if (!thrown->rethrown) {
    if (thrown->destroy != nullptr) {
      thrown->destroy(thrown->object());
    }
    __cxa_free_exception(thrown->object());
  }
}

void* __cxa_get_exception_ptr(void* thrown) noexcept {
  return static_cast<Thrown*>(thrown)->object();
}

// The library's own would print, which would bring in stdio and the system calls behind it.
[[noreturn]] void abort_message(const char* /*format*/, ...) { std::abort(); }

}  // extern "C"

// Where the library would have thrown, it was built to abort, with a text that starts with the
// type.
void std::__libcpp_verbose_abort(const char* format, ...) {
  const std::string_view text = format;
  if (text.starts_with("invalid_argument")) {
    throw std::invalid_argument(format);
  }
  if (text.starts_with("out_of_range")) {
    throw std::out_of_range(format);
  }
  if (text.starts_with("length_error")) {
    throw std::length_error(format);
  }
  throw std::logic_error(format);
}

void* operator new(std::size_t size) {
  void* memory = std::malloc(size == 0 ? 1 : size);
  if (memory == nullptr) {
    throw std::bad_alloc();
  }
  return memory;
}
