/* dxilc: LLVM IR, WGSL and SPIR-V to validated, signed DXIL.
 * Any function may be called from any thread at any time.
 * SPDX-License-Identifier: MIT OR Apache-2.0 */

#ifndef DXILC_H
#define DXILC_H

/* Made by cbindgen. To renew it: DXILC_BLESS=1 cargo test -p dxilc-capi */

#include <stddef.h>
#include <stdint.h>

/**
 * How a call ended.
 */
typedef enum DxilcStatus {
  DXILC_STATUS_OK = 0,
  /**
   * The input was refused.
   */
  DXILC_STATUS_REFUSED = 1,
  /**
   * A flag or an argument is wrong.
   */
  DXILC_STATUS_USAGE = 2,
  /**
   * dxilc itself failed. It can still be used.
   */
  DXILC_STATUS_INTERNAL = 3,
} DxilcStatus;

/**
 * What a call returns; never null. It and all it points to last until `dxilc_free`.
 */
typedef struct DxilcResult {
  enum DxilcStatus status;
  /**
   * What the call made, followed by a zero byte that `output_size` does not count.
   */
  const uint8_t *output;
  size_t output_size;
  /**
   * The PDB, if `-Fd` asked for one and the input has debug information; otherwise null.
   */
  const uint8_t *pdb;
  size_t pdb_size;
  /**
   * Every message, ready to print; empty on success.
   */
  const char *message;
  /**
   * The file that the first message is about; empty if there is none.
   */
  const char *file;
  /**
   * The place in that file, counted from 1; both are 0 if there is none.
   */
  size_t line;
  size_t column;
} DxilcResult;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * Compiles `size` bytes at `source`. The output is the container.
 *
 * `name` is the source's name in messages. If it ends in `.wgsl` or `.spv`, that is the language;
 * otherwise it is LLVM text or bitcode. `flags` are dxc's, one word each, such as `"-T"`,
 * `"cs_6_0"`, `"-Od"`. No file is read or written: `-Fd` only asks for a PDB, and names it.
 *
 * # Safety
 * `name` and each of the `flag_count` flags must be strings, and `source` must hold `size` bytes.
 */
struct DxilcResult *dxilc_compile(const char *name,
                                  const void *source,
                                  size_t size,
                                  const char *const *flags,
                                  size_t flag_count);

/**
 * Prints a container as DXC does. The output is the text.
 *
 * # Safety
 * `name` must be a string, and `container` must hold `size` bytes.
 */
struct DxilcResult *dxilc_disassemble(const char *name, const void *container, size_t size);

/**
 * Describes a container: its stage, bindings, layouts and signatures. The output is JSON.
 *
 * # Safety
 * `name` must be a string, and `container` must hold `size` bytes.
 */
struct DxilcResult *dxilc_inspect(const char *name, const void *container, size_t size);

/**
 * Checks a container against Microsoft's rules. The output is the container, signed anew.
 *
 * # Safety
 * `name` must be a string, and `container` must hold `size` bytes.
 */
struct DxilcResult *dxilc_validate_and_sign(const char *name, const void *container, size_t size);

/**
 * The library's version, such as `"0.1.0"`.
 */
const char *dxilc_version(void);

/**
 * Frees a result. Null is allowed.
 *
 * # Safety
 * `result` must come from this library, and must not be used again.
 */
void dxilc_free(struct DxilcResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* DXILC_H */
