/* run-avr IMAGE runs a program on a simulated ATmega1284P that has 60 KiB of RAM in place of 16.
 *
 * Nothing stops an AVR's stack from growing into its variables. With the real chip's RAM, a test's
 * buffers beside a cipher's frames can do that, and the overflow then looks like a wrong answer. */
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>

/* tools/emulation/bare-metal starts the stack at RAM_END, and board/avr.rs prints through GPIOR0. */
enum { RAM_START = 0x100, RAM_END = 0xf0ff, GPIOR0 = 0x3e };

static void print(avr_t *chip, avr_io_addr_t address, uint8_t byte, void *context) {
    putchar(byte);
}

static void keep_quiet(avr_t *chip, const int level, const char *format, va_list arguments) {}

int main(int count, char **arguments) {
    elf_firmware_t image = {0};
    avr_global_logger_set(keep_quiet);
    if (count != 2 || elf_read_firmware(arguments[1], &image) != 0) {
        puts("usage: run-avr IMAGE");
        return 2;
    }
    avr_t *chip = avr_make_mcu_by_name("atmega1284p");
    chip->ramend = RAM_END;
    avr_init(chip);
    avr_load_firmware(chip, &image);
    avr_register_io_write(chip, GPIOR0, print, NULL);

    const unsigned variables_end = RAM_START + image.datasize + image.bsssize;
    for (int state = cpu_Running; state != cpu_Done; state = avr_run(chip)) {
        const unsigned stack_pointer = chip->data[R_SPH] << 8 | chip->data[R_SPL];
        if (state == cpu_Crashed || stack_pointer < variables_end) {
            printf("%s at %#x\n", state == cpu_Crashed ? "a crash" : "a stack overflow", chip->pc);
            return 1;
        }
    }
    return 0;
}
