.PHONY: bench install lint native test

PREFIX ?= /usr/local

test:
	@tests/run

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
