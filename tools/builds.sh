# Sourced by the other tools: the builds that they use, and where tools/setup puts things.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/aeadkit
mapfile -t published < <(cd "$root" && grep -L '^publish = false' -- */Cargo.toml | sed 's|/.*||')

# name, target, the part of the standard library that it gets, and its RUSTFLAGS
builds='
portable           host                            -     --cfg aeadkit_backend="portable"
compact            host                            -     --cfg aeadkit_compact
aarch64            aarch64-unknown-linux-gnu       std
armv7              armv7-unknown-linux-gnueabihf   std
armv7-nightly      armv7-unknown-linux-gnueabihf   std   --cfg aeadkit_nightly -Ctarget-feature=+neon
armv6              arm-unknown-linux-gnueabi       std
armv5              armv5te-unknown-linux-gnueabi   core
armv7-uclibc       armv7-unknown-linux-uclibceabihf core
powerpc            powerpc-unknown-linux-gnu       std
powerpc-compact    powerpc-unknown-linux-gnu       std   --cfg aeadkit_compact
i686               i686-unknown-linux-gnu          std
wasm32             wasm32-unknown-unknown          std
wasm32-simd128     wasm32-unknown-unknown          std   -Ctarget-feature=+simd128
cortex-m0          thumbv6m-none-eabi              core
cortex-m0-compact  thumbv6m-none-eabi              core  --cfg aeadkit_compact
cortex-m4          thumbv7em-none-eabi             core
cortex-m4-compact  thumbv7em-none-eabi             core  --cfg aeadkit_compact
riscv32            riscv32imc-unknown-none-elf     core
riscv32-compact    riscv32imc-unknown-none-elf     core  --cfg aeadkit_compact
avr                avr-none                        core  -Ctarget-cpu=atmega1284p -Cpanic=abort --cfg sha2_backend_soft="compact"
avr-compact        avr-none                        core  -Ctarget-cpu=atmega1284p -Cpanic=abort --cfg sha2_backend_soft="compact" --cfg aeadkit_compact
x32                x86_64-unknown-linux-gnux32     core  -Cpanic=abort -Crelocation-model=static -Cdebug-assertions
aarch64-ilp32      aarch64-unknown-linux-gnu_ilp32 core  -Cpanic=abort -Crelocation-model=static -Cdebug-assertions
aarch64-be         aarch64_be-unknown-none-softfloat core -Cdebug-assertions
x86-uefi           x86_64-unknown-uefi             core
x86-none           x86_64-unknown-none             core
aarch64-uefi       aarch64-unknown-uefi            core
aarch64-softfloat  aarch64-unknown-none-softfloat  core
aarch64-windows    aarch64-pc-windows-msvc         core
aarch64-freebsd    aarch64-unknown-freebsd         core
apple-watch        arm64_32-apple-watchos          core
'

die() { echo "${0##*/}: $*" >&2; exit 1; }

# Ends a check that this host cannot run. .ci/run accepts that only from the jobs that it lists.
not_run_here() { echo "not run here: $*"; exit 77; }

# Prints the comment at the top of the script.
usage() { sed -n '2,/^set/s/^# \?//p' "$0" >&2; exit 2; }

# need PART PROGRAM_OR_PATH
need() { [ -e "$2" ] || command -v "$2" >/dev/null || die "$2 is missing: run tools/setup $1"; }

rustc_fact() { rustc -vV | sed -n "s/^$1: //p"; }

# The copy of the toolchain that has the other targets' libraries.
side_toolchain() { echo "$cache/rust-$(rustc_fact release)-$(rustc_fact commit-hash | cut -c1-9)"; }

# Sets target, library and flags.
read_build() { read -r _ target library flags < <(grep "^$1 " <<<"$builds"); }

cpu_has() { for flag; do grep -qw "$flag" /proc/cpuinfo || return; done; }

# Whether Linux says that this CPU has what a back end needs.
cpu_runs() {
    case $(uname -m):$1 in
        x86_64:avx512-vaes) cpu_runs avx512-aesni && cpu_runs avx2-vaes && cpu_has avx512vbmi avx512_vbmi2 gfni ;;
        x86_64:avx2-vaes) cpu_runs avx2-aesni && cpu_has vaes vpclmulqdq ;;
        x86_64:avx512-aesni) cpu_runs avx2-aesni && cpu_has avx512f avx512bw avx512dq avx512vl ;;
        x86_64:avx2-aesni) cpu_runs avx2 && cpu_has aes ;;
        x86_64:avx2) cpu_has avx2 bmi1 bmi2 ;;
        x86_64:ssse3-aesni) cpu_has ssse3 aes ;;
        x86_64:ssse3) cpu_has ssse3 ;;
        aarch64:neon-sha3-aes) cpu_has sha3 aes ;;
        aarch64:neon-aes) cpu_has aes ;;
        aarch64:neon | *:portable) ;;
        *) return 1 ;;
    esac
}

best_backend() {
    local name
    for name in avx512-vaes avx2-vaes avx512-aesni avx2-aesni ssse3-aesni avx2 ssse3 neon-sha3-aes neon-aes neon portable; do
        ! cpu_runs $name || break
    done
    echo $name
}

# Every AArch64 core of QEMU has AES, so a preloaded library hides it from detection.
hide_aes() {
    local library=$("$root/tools/cargo-for" aarch64 --folder)/hide-aes.so
    need aarch64 aarch64-linux-gnu-gcc
    mkdir -p "${library%/*}"
    aarch64-linux-gnu-gcc -shared -fPIC -x c - -o "$library" <<'END'
#include <dlfcn.h>
unsigned long getauxval(unsigned long kind) {
    unsigned long (*real)(unsigned long) = dlsym(RTLD_NEXT, "getauxval");
    return kind == 16 ? real(kind) & 0x803 : real(kind); /* AT_HWCAP: only FP, ASIMD and CPUID */
}
END
    export QEMU_SET_ENV=LD_PRELOAD=$library
}

# Cargo's options for every call of every type, or only of the crates in FAMILIES=a,b if that is set.
calls_options() {
    echo --package aeadkit-calls --features aeadkit-calls/cases
    [ -z "${FAMILIES:-}" ] || echo --no-default-features --features "aeadkit-calls/${FAMILIES//,/,aeadkit-calls/}"
}

# Cargo's options for the tests that tests/Cargo.toml lists. With `--workspace`, which selects the same
# features as the README's test command, they reuse that command's build.
cipher_tests() { sed -n 's/^ *{ name = "\([^"]*\)".*/--test \1/p' "$root/tests/Cargo.toml"; }
