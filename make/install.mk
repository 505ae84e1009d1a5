PREFIX ?= /usr/local
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/.*WC_VERSION "\(.*\)"/\1/p' recompiler/include/wavecheck.h)

# The library may end up in somebody's shared object.
$(RECOMPILER_OBJECTS): PIC := -fPIC -fno-semantic-interposition

# Linked into one object first, so that all names but the public ones can be made local.
$(BUILD)/libwavecheck.a: $(RECOMPILER_OBJECTS)
	$(CC) -r -nostdlib $^ -o $(BUILD)/libwavecheck.o
	$(OBJCOPY) --wildcard --keep-global-symbol='wc_*' $(BUILD)/libwavecheck.o
	rm -f $@ && $(AR) rcs $@ $(BUILD)/libwavecheck.o

$(BUILD)/wavecheck.1: make/man-page.sh docs/commands.md $(BUILD)/wavecheck
	make/man-page.sh $(BUILD)/wavecheck $(VERSION) >$@

SHIPPED_DATA = $(shell find cases reference -name '*.json' -not -path '*/tests/*')
SCHEMAS = $(wildcard docs/*.schema.json)

.PHONY: install uninstall dist

# The prefix comes through the environment, where spaces and quotes in it need no escaping.
install uninstall: export INSTALL_TO = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

install: all $(BUILD)/libwavecheck.a $(BUILD)/wavecheck.1 ## Install under PREFIX, within DESTDIR
	install -D -m 755 -t "$$INSTALL_TO/bin" $(BUILD)/wavecheck
	install -D -m 644 -t "$$INSTALL_TO/lib" $(BUILD)/libwavecheck.a
	install -D -m 644 -t "$$INSTALL_TO/include" recompiler/include/wavecheck.h
	install -D -m 644 -t "$$INSTALL_TO/share/man/man1" $(BUILD)/wavecheck.1
	install -D -m 644 -t "$$INSTALL_TO/share/doc/wavecheck" LICENSE *.md
	install -D -m 644 -t "$$INSTALL_TO/share/doc/wavecheck/reference" reference/README.md
	install -D -m 644 -t "$$INSTALL_TO/share/doc/wavecheck/docs" docs/*.*
	sed 's/@VERSION@/$(VERSION)/' make/wavecheck.pc.in | \
		install -D -m 644 /dev/stdin "$$INSTALL_TO/lib/pkgconfig/wavecheck.pc"
	@# An earlier version's suites would run along with these.
	rm -rf "$$INSTALL_TO/share/wavecheck/cases" "$$INSTALL_TO/share/wavecheck/reference"
	install -D -m 644 -t "$$INSTALL_TO/share/wavecheck" $(SCHEMAS)
	@for file in $(SHIPPED_DATA); do install -D -m 644 $$file "$$INSTALL_TO/share/wavecheck/$$file" || exit; done
	$(call say,Installed in $$INSTALL_TO)

uninstall: ## Remove what `make install` put there
	cd "$$INSTALL_TO" && rm -rf bin/wavecheck lib/libwavecheck.a lib/pkgconfig/wavecheck.pc \
		include/wavecheck.h share/man/man1/wavecheck.1 share/doc/wavecheck share/wavecheck

DIST_FILES = $(wildcard Makefile LICENSE *.md .clang-format .clang-tidy .gitignore \
	bench cases ci docs examples harness make recompiler reference results)

dist: ## Make build/wavecheck-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/wavecheck-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
		--numeric-owner --transform 's,^,wavecheck-$(VERSION)/,S' $(DIST_FILES)
	$(call say,Wrote $(BUILD)/wavecheck-$(VERSION).tar.gz)
