# What people type. Each target installs what it needs; tools/build.mk does the compiling.

MAKEFLAGS += --no-print-directory
COMPILE = $(MAKE) -f tools/build.mk -j$(shell nproc)
TESTS ?= $(wildcard tests/*.test.js tests/*/*.test.js)
BENCHES ?= ratings console analysis compare severity design

.PHONY: all run test bench lint format clean install uninstall deb test-package

all:
	@tools/install-packages run
	@$(COMPILE) programs

run: all
	@exec tools/run-demo $(SERVE)

test:
	@tools/install-packages run lab node test
	@$(MAKE) node_modules/.package-lock.json
	@$(COMPILE) SANITIZE=1 programs unit-tests
	node --test --test-reporter=spec $(TESTS)

bench: all
	@tools/install-packages lab node test bench
	@$(COMPILE) $(patsubst %.c,build/%,$(wildcard bench/*.c))
	@for bench in $(BENCHES); do FLINCH_BUILD=build node bench/$$bench.js || exit 1; done

lint:
	@tools/install-packages run node lint
	@$(MAKE) node_modules/.package-lock.json
	@$(COMPILE) check-format tidy
	npx eslint --max-warnings 0
	npx tsc

format:
	@tools/install-packages lint
	@$(COMPILE) format

install: all
	@$(MAKE) -f packaging/install.mk install

uninstall:
	@$(MAKE) -f packaging/install.mk uninstall

deb: all
	@tools/install-packages deb
	@$(MAKE) -f packaging/install.mk deb

test-package:
	@tools/install-packages run node test deb deb-test
	node --test --test-reporter=spec tests/deploy/package.js

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

clean:
	rm -rf build
