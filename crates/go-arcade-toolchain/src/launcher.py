"""Runs one of YoWASP's WebAssembly programs, whose own runner sets no limit and a small stack.

Arguments: COMPILED_FOLDER PACKAGE FILE MEGABYTES SECONDS PROGRAM [ARGUMENT...]

With limits other than 0, the program sees only the current folder and those above it.
With no PROGRAM, FILE is only compiled. If standard input is a pipe, closing it ends the program.
"""

from __future__ import annotations

import contextlib
import os
import shutil
import stat
import string
import sys
import sysconfig
import tempfile
import threading
import time
from pathlib import Path
from typing import NoReturn

import wasmtime

# The exit statuses that process.rs knows.
OUT_OF_MEMORY, OUT_OF_TIME, OUT_OF_STACK, CRASHED = 101, 102, 103, 104

STACK_BYTES = 96 << 20
PAGE_BYTES = 1 << 16
# The pinned Yosys's memory (254 pages) and stack pointer (8 MB), as its binary declares them.
YOSYS_PAGES = 254
YOSYS_MEMORY = b"\x05\x04\x01\x00"
YOSYS_STACK_POINTER = b"\xca\x03\x7f\x01\x41"


def leb128(number: int, length: int) -> bytes:
    more = [0x80] * (length - 1) + [0]
    return bytes(number >> 7 * place & 0x7F | flag for place, flag in enumerate(more))


def with_larger_stack(yosys: bytes) -> bytes:
    """Moves the C stack, which holds some hundreds of `else if`s, to new pages above the data."""
    top = YOSYS_PAGES * PAGE_BYTES + STACK_BYTES
    for prefix, old, new, length in [
        (YOSYS_MEMORY, YOSYS_PAGES, top // PAGE_BYTES, 2),
        (YOSYS_STACK_POINTER, 8 << 20, top, 4),
    ]:
        assert yosys.count(prefix + leb128(old, length)) == 1, "this is not the pinned Yosys"
        yosys = yosys.replace(prefix + leb128(old, length), prefix + leb128(new, length))
    return yosys


def new_engine() -> wasmtime.Engine:
    config = wasmtime.Config()
    config.wasm_exceptions = True
    config.max_wasm_stack = STACK_BYTES
    # It must be no smaller, though nothing runs on it.
    wasmtime._ffi.wasmtime_config_async_stack_size_set(config.ptr(), STACK_BYTES)
    # Apple's own Python is killed when it uses Mach ports.
    config.macos_use_mach_ports = False
    return wasmtime.Engine(config)


def load(engine: wasmtime.Engine, source: Path, compiled: Path) -> wasmtime.Module:
    with contextlib.suppress(wasmtime.WasmtimeError):
        return wasmtime.Module.deserialize_file(engine, str(compiled))
    binary = source.read_bytes()
    module = wasmtime.Module(
        engine, with_larger_stack(binary) if source.stem == "yosys" else binary
    )
    compiled.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=compiled.parent) as drafts:
        draft = Path(drafts, "draft")
        draft.write_bytes(module.serialize())
        draft.replace(compiled)
    return module


def folders(package: Path, temporary: str, is_confined: bool) -> dict[str, str]:
    """Each name that the program can use, with the folder that it stands for."""
    above = ("/".join([".."] * level) for level in range(1, len(Path.cwd().parts)))
    names = [".", *above]
    if not is_confined and os.name != "nt":
        names += ["/" + name for name in os.listdir("/")]
    found = {name: name for name in names}
    if os.name == "nt":
        found.update({f"{drive}:": f"{drive}:\\" for drive in string.ascii_letters})
    if not is_confined:
        found["/tmp"] = temporary
    return {**found, "/share": str(package / "share")}


def run(
    engine: wasmtime.Engine,
    module: wasmtime.Module,
    wasi: wasmtime.WasiConfig,
    most_bytes: int,
    is_yosys: bool,
) -> int:
    linker = wasmtime.Linker(engine)
    linker.define_wasi()
    store = wasmtime.Store(engine)
    store.set_wasi(wasi)
    store.set_limits(memory_size=STACK_BYTES + most_bytes if most_bytes else -1)
    exports = linker.instantiate(store, module).exports(store)
    start, memory = exports["_start"], exports["memory"]
    assert isinstance(start, wasmtime.Func) and isinstance(memory, wasmtime.Memory)
    try:
        start(store)
        status = 0
    except wasmtime.ExitTrap as ending:
        status = ending.code
    except (wasmtime.Trap, wasmtime.WasmtimeError) as trap:
        reason = str(trap).strip().splitlines()[-1].strip()
        print(reason, file=sys.stderr)
        status = OUT_OF_STACK if "call stack exhausted" in reason else CRASHED
    # Nothing guards the end of the moved stack, so a run that came near it does not count.
    end = YOSYS_PAGES * PAGE_BYTES
    if is_yosys and any(memory.read(store, end, end + PAGE_BYTES)):
        return OUT_OF_STACK
    # A buffer that doubles is refused well short of the limit.
    if status == CRASHED and 0 < most_bytes < 3 * (memory.data_len(store) - STACK_BYTES):
        return OUT_OF_MEMORY
    return status


def main(compiled: str, package: str, file: str, megabytes: str, seconds: str, *argv: str) -> None:
    home = Path(sysconfig.get_path("purelib"), package)
    engine = new_engine()
    module = load(engine, home / file, Path(compiled, file).with_suffix(".bin"))
    if not argv:
        return

    temporary = tempfile.mkdtemp(prefix="go-arcade-")
    wasi = wasmtime.WasiConfig()
    wasi.argv = list(argv)
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    for name, folder in folders(home, temporary, megabytes != "0").items():
        with contextlib.suppress(wasmtime.WasmtimeError):
            wasi.preopen_dir(folder, name)

    def leave(status: int) -> NoReturn:
        shutil.rmtree(temporary, ignore_errors=True)
        os._exit(status)

    def follow_parent() -> None:
        os.read(0, 1)
        leave(1)

    if stat.S_ISFIFO(os.fstat(0).st_mode):
        threading.Thread(target=follow_parent, daemon=True).start()
    threading.stack_size(STACK_BYTES + (16 << 20))
    job = (engine, module, wasi, int(megabytes) << 20, file == "yosys.wasm")
    tool = threading.Thread(target=lambda: leave(run(*job)))
    deadline = time.process_time() + (int(seconds) or float("inf"))
    tool.start()
    with contextlib.suppress(KeyboardInterrupt):
        while tool.is_alive():
            if time.process_time() > deadline:
                leave(OUT_OF_TIME)
            tool.join(0.1)
    leave(CRASHED)


try:
    main(*sys.argv[1:])
except OSError as error:
    sys.exit(str(error))
