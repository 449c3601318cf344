.PHONY: bench install lint native test test-fast

PREFIX ?= /usr/local

test:
	@tests/run

# Needs only the .NET SDK: no root, no servers, no C build and no browser.
test-fast:
	@tests/run --fast

lint:
	@tests/lint

# ONLY="ingestion memory" chooses among the benchmarks.
bench:
	@tests/bench $(ONLY)

native:
	@deploy/native

# Not every shell expands the tilde in PREFIX=~/.local.
install:
	@deploy/install "$(DESTDIR)$(if $(filter ~/%,$(PREFIX)),$(subst ~/,$(HOME)/,$(PREFIX)),$(PREFIX))"
