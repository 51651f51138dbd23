# A thin front for CMake. Each target first installs the Debian packages that it lacks.

# Whole folders compile as one file, several times faster. UNITY=OFF suits small edits better.
UNITY ?= ON
CONFIGURE = cmake -S . -G Ninja -DCMAKE_UNITY_BUILD=$(UNITY) -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 \
            --log-level=WARNING
CHECKED = -DRIFFLE_TESTS=ON -DRIFFLE_WERROR=ON
SANITIZED = $(CHECKED) -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Sanitized \
            -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only" -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld
JOBS ?= $(shell nproc)
BUILD = cmake --build $(1) --parallel $(JOBS)
CTEST = ctest --test-dir $(1) --output-on-failure --parallel $(JOBS) --timeout 900

.PHONY: all demo package test lint sanitize bench fuzz soak clean

all:
	@scripts/install.sh build
	@$(CONFIGURE) -B build
	@$(call BUILD,build) --target riffle_program

demo: all
	build/riffle demo

package: all
	@scripts/install.sh package
	@$(call BUILD,build) --target riffle_documents
	cpack --config build/CPackConfig.cmake -B build

test:
	@scripts/install.sh build test
	@$(CONFIGURE) -B build $(CHECKED)
	$(call BUILD,build)
	$(call CTEST,build)
	scripts/web-test.sh build/riffle

lint:
	@scripts/install.sh build test lint
	@$(CONFIGURE) -B build-address $(SANITIZED) -DRIFFLE_SANITIZE=address,undefined
	scripts/lint.sh build-address

# The whole suite under ASan and UBSan, and the programs with concurrent tests under TSan.
sanitize:
	@scripts/install.sh build test lint
	@$(CONFIGURE) -B build-address $(SANITIZED) -DRIFFLE_SANITIZE=address,undefined
	$(call BUILD,build-address)
	$(call CTEST,build-address)
	@$(CONFIGURE) -B build-thread $(SANITIZED) -DRIFFLE_SANITIZE=thread
	$(call BUILD,build-thread) --target concurrent_tests
	$(call CTEST,build-thread) --label-regex concurrent

# bench-NAME runs bench/workload/NAME.py. docs/performance.md gives the method and the flags.
PEERS ?= build/peers
bench: bench-run
bench-%:
	@scripts/install.sh build test bench
	@bench/workload/setup.sh $(PEERS)
	@$(CONFIGURE) -B build -DRIFFLE_TESTS=ON
	@$(call BUILD,build) --target benchmarks
	$(PEERS)/bin/python bench/workload/$*.py $(BENCH_FLAGS)

fuzz:
	@scripts/install.sh build test lint
	scripts/fuzz.sh

# RIFFLE_TEST_REDIS_SERVER names the server to run, and RIFFLE_FAULT_SEED picks other faults.
FAULTS ?= 500
soak:
	@scripts/install.sh build test
	@$(CONFIGURE) -B build $(CHECKED)
	$(call BUILD,build) --target faults_test
	RIFFLE_FAULTS=$(FAULTS) build/tests/faults_test --gtest_filter='*.NoFaultGivesAWrongAnswer'

clean:
	rm -rf build build-address build-thread
