# Containers, Nextflow and Galaxy. The Makefile includes this file.
ENGINES ?= $(HOME)/.cache/copystep-engines
TEST_BASE := localhost/copystep-test-base:python3.15
SETUP := tests/platforms/engines
WITH_ENGINES := COPYSTEP_ENGINES=$(ENGINES) CONTAINERS_CONF=$(abspath $(SETUP))/containers.conf \
	CONTAINERS_STORAGE_CONF=$(ENGINES)/storage.conf

.PHONY: generate images engines test-images test-platforms

generate: $(INSTALLED)
	$(VENV)/bin/python -m scripts.frontends

images:
	containers/build.sh

# Needs root and the packages of .ci/apt-platforms.txt. The tests see no network but loopback.
test-platforms: $(INSTALLED) engines
	$(WITH_ENGINES) unshare --net sh -c \
		'ip link set lo up && $(VENV)/bin/pytest -q -m platform -n 3 --dist loadgroup $(TESTS) tests/platforms'

engines: test-images $(addprefix $(ENGINES)/,galaxy/ready actionlint/ready planemo/ready nextflow/ready apptainer/ready slurm/ready)

test-images: $(ENGINES)/storage.conf
	$(WITH_ENGINES) BASE_IMAGE=$(TEST_BASE) ENGINE=podman PYTHON=$(PYTHON) containers/build.sh

# Debian with conda-forge's Python stands in for the usual base image, so that the tests need no registry.
$(ENGINES)/storage.conf:
	mkdir -p $(ENGINES)
	printf '[storage]\ndriver = "overlay"\ngraphroot = "%s/root"\nrunroot = "%s/run"\n' \
		$(ENGINES)/podman $(ENGINES)/podman > $@.new
	rm -rf $(ENGINES)/python
	micromamba create --quiet --yes --prefix $(ENGINES)/python --relocate-prefix /usr/local \
		--channel conda-forge 'python=3.15=*_cp315'
	mmdebstrap --quiet --variant=essential --include=procps,mawk,libstdc++6 \
		--customize-hook='cp -a $(ENGINES)/python/bin $(ENGINES)/python/lib "$$1/usr/local"' \
		--dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
		bookworm $(ENGINES)/base.tar
	$(WITH_ENGINES) CONTAINERS_STORAGE_CONF=$@.new podman import --quiet \
		--change 'ENV PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin' $(ENGINES)/base.tar $(TEST_BASE)
	rm -r $(ENGINES)/base.tar $(ENGINES)/python
	mv $@.new $@

$(ENGINES)/uv/ready:
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet uv
	touch $@

$(ENGINES)/galaxy/ready: PACKAGE = galaxy==26.1.1
$(ENGINES)/planemo/ready: PACKAGE = planemo==0.75.48
$(ENGINES)/galaxy/ready $(ENGINES)/planemo/ready: $(ENGINES)/uv/ready
	$(ENGINES)/uv/bin/uv venv --quiet --clear --seed --python $(PYTHON) $(@D)
	$(ENGINES)/uv/bin/uv pip install --quiet --python $(@D)/bin/python $(PACKAGE)
	touch $@

$(ENGINES)/nextflow/ready: $(SETUP)/pom.xml $(SETUP)/nextflow
	rm -rf $(@D)
	mkdir -p $(@D)
	cp $^ $(@D)
	mvn --batch-mode --quiet --file $(@D)/pom.xml dependency:copy-dependencies \
		-DincludeScope=runtime -DoutputDirectory=$(@D)/lib
	touch $@

$(ENGINES)/apptainer/ready:
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix $(@D) --channel conda-forge apptainer
	touch $@

$(ENGINES)/actionlint/ready:
	rm -rf $(@D)
	micromamba create --quiet --yes --prefix $(@D) --channel conda-forge actionlint shellcheck
	touch $@

# Unpacked, not installed, since installing would start the daemons and enable them at boot.
$(ENGINES)/slurm/ready:
	rm -rf $(@D)
	mkdir -p $(@D)
	cd $(@D) && apt-get download -qq -o APT::Sandbox::User=root munge slurmctld slurmd slurm-client slurm-wlm-basic-plugins
	for package in $(@D)/*.deb; do dpkg-deb --extract $$package $(@D) && rm $$package || exit; done
	touch $@
