# Compiles and checks the C. Run from the project's root, by the Makefile, once the packages are there.

VERSION = 0.1.0

ifdef SANITIZE
OUT = build/sanitize
CFLAGS = -O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
else
OUT = build
CFLAGS ?= -O2 -g -D_FORTIFY_SOURCE=2 -fstack-protector-strong
endif

LIBRARIES = gio-2.0 zlib libcjson libsodium libarchive libpq libRmath
# Kore's feature flags change the layout of its structures.
INCLUDES := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES); cat /usr/share/kore/features))
LANGUAGE = -std=gnu17 -D_GNU_SOURCE -DFLINCH_VERSION='"$(VERSION)"' -DG_LOG_DOMAIN='"flinch"' -I. $(INCLUDES) \
	-Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers
# Debian's default OpenBLAS starts threads as it loads, which is slow and does not survive the server's fork.
SERIAL_BLAS := /usr/lib/$(shell $(CC) -print-multiarch)/openblas-serial
BLAS = -L$(SERIAL_BLAS) -Wl,-rpath,$(SERIAL_BLAS) -lopenblas
# Each program loads only the libraries that it calls, which keeps `flinch analyze` quick to start.
LDLIBS := -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lcmark-gfm -lcsv $(BLAS) -lm

objects = $(patsubst %.c,$(OUT)/obj/%.o,$(wildcard $1))

EMBEDDED := $(shell find templates static migrations -type f | sort)
C_FILES := $(wildcard $(foreach folder,base analysis analysis/* study server server/* cli tests/*,$(folder)/*.[ch]))
CORE = $(OUT)/obj/embedded.o $(OUT)/libflinch.a
UNIT_TESTS := $(patsubst %.c,$(OUT)/%,$(wildcard tests/*/*_test.c))
TEST_HELPERS := $(call objects,$(filter-out %_test.c,$(wildcard tests/*/*.c)))

.PHONY: programs unit-tests check-format format tidy
.SECONDARY:
.DELETE_ON_ERROR:

programs: $(OUT)/flinch $(OUT)/flinch-study $(OUT)/flinch-server.so $(if $(SANITIZE),$(OUT)/sanitizer-first.so)
	@:
unit-tests: $(UNIT_TESTS)
	@:

FRONT = cli/main.c $(wildcard cli/analyze*.c)

$(OUT)/flinch: $(call objects,$(FRONT) cli/command.c) $(CORE)
$(OUT)/flinch-study: $(call objects,$(filter-out $(FRONT),$(wildcard cli/*.c))) $(CORE)
$(OUT)/flinch-server.so: $(call objects,server/*.c server/*/*.c) $(CORE)
$(OUT)/flinch-server.so: private LDFLAGS += -shared -Wl,-z,nodelete,-Bsymbolic
$(OUT)/flinch $(OUT)/flinch-study $(OUT)/flinch-server.so:
	@echo "  link $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

# Kore has no sanitizer of its own, so ours would wake up inside libp11-kit's constructor, which corrupts a lock
# in glibc and hangs the exit. Preloaded, this empty library wakes it up before that.
$(OUT)/sanitizer-first.so:
	@mkdir -p $(@D)
	@echo 'int sanitizer_first;' | $(CC) $(CFLAGS) -shared -fPIC -Wl,-z,initfirst -o $@ -x c -

$(OUT)/tests/%_test: $(OUT)/obj/tests/%_test.o $(OUT)/libtests.a $(CORE)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(OUT)/libflinch.a: $(call objects,base/*.c analysis/*.c analysis/*/*.c study/*.c)
$(OUT)/libtests.a: $(TEST_HELPERS)
$(OUT)/%.a:
	@rm -f $@
	@$(AR) qcs $@ $^

$(OUT)/obj/%.o: %.c tools/build.mk
	@echo "  cc   $<"
	@mkdir -p $(@D)
	@$(CC) $(LANGUAGE) $(CFLAGS) -fPIC -fno-semantic-interposition -fno-plt -MMD -MP -c -o $@ $<

$(OUT)/obj/embedded.c: $(EMBEDDED) $(sort $(dir $(EMBEDDED)))
	@mkdir -p $(@D)
	@{ echo '<gresources><gresource prefix="/flinch">'; printf '<file>%s</file>\n' $(EMBEDDED); \
	   echo '</gresource></gresources>'; } >$(@:.c=.xml)
	@glib-compile-resources --generate-source --target $@ $(@:.c=.xml)

$(OUT)/obj/embedded.o: $(OUT)/obj/embedded.c
	@$(CC) $(INCLUDES) $(CFLAGS) -fPIC -c -o $@ $<

check-format:
	@clang-format --dry-run --Werror $(C_FILES)

format:
	@clang-format -i $(C_FILES)

tidy: $(patsubst %.c,$(OUT)/tidy/%,$(filter %.c,$(C_FILES)))
	@:

# The object stands for the file and all that it includes.
$(OUT)/tidy/%: $(OUT)/obj/%.o .clang-tidy
	@echo "  tidy $*.c"
	@clang-tidy --quiet $*.c -- $(LANGUAGE) -fno-caret-diagnostics
	@mkdir -p $(@D) && touch $@

-include $(patsubst %.c,$(OUT)/obj/%.d,$(filter %.c,$(C_FILES)))
