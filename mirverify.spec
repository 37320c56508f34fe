# SPDX-License-Identifier: GPL-3.0-or-later

%global gcc_plugindir %(realpath -m "$(gcc -print-file-name=plugin)")
%global settings BUILD=build/rpm prefix=%{_prefix} libdir=%{_libdir} mandir=%{_mandir} docdir=%{_docdir}/%{name}

Name:           mirverify
Version:        0.2.0
Release:        1%{?dist}
Summary:        GCC plugin that catches the compiler's own back-end bugs
License:        GPL-3.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  cjson-devel gcc-c++ gcc-plugin-devel gmp-devel make
# For building parts.
Requires:       findutils gcc-c++ gcc-plugin-devel gmp-devel make util-linux
Requires:       z3
Suggests:       cvc5 cvise graphviz

%description
From RTL expansion to emission, mirverify verifies each function after
every pass, compares it with what it was before, and warns with the name of
the pass that broke it. It does not change the code that GCC emits.

The mirverify command switches the plugin on for a whole build, merges the
logs of a test rebuild into one report, and shrinks a finding to a bug report.

%prep
%autosetup

%build
%set_build_flags
%make_build %{settings}

%install
%set_build_flags
%make_install %{settings} plugindir=%{gcc_plugindir}
# The dynamic loader searches this folder itself, so it needs no lib*.so there to put in its cache.
rm %{buildroot}%{_libdir}/libmirverify.so
# Two releases of the gcc package may have one version and configure string, which is all that an
# installed part is matched by. So the part is built on the system, for the compiler that is there.
rm -r %{buildroot}%{_libdir}/mirverify/parts
mkdir %{buildroot}%{_libdir}/mirverify/cache

# `make check` installs packages, which a package build may not do.
%check
build/rpm/mirverify run --log=build/rpm/log -- gcc -O2 -I. -S core/support/arena.c -o /dev/null
build/rpm/mirverify report build/rpm/log

# A part that does not build must not fail the transaction: `mirverify run` will try again.
%posttrans
%{_bindir}/mirverify prepare --system %{_bindir}/gcc >/dev/null || :
%{_bindir}/mirverify prepare --refresh || :

%transfiletriggerin -- %{_prefix}/lib/gcc %{_prefix}/lib64/gcc %{_prefix}/libexec/gcc
%{_bindir}/mirverify prepare --system %{_bindir}/gcc >/dev/null || :
%{_bindir}/mirverify prepare --refresh || :

%preun
if [ "$1" -eq 0 ]; then
    rm -rf %{_libdir}/mirverify/cache/*
fi

%files
%license COPYING
%{_bindir}/mirverify
%{_libdir}/mirverify/
%{_libdir}/mirverify.so
%{gcc_plugindir}/mirverify.so
%{_mandir}/man1/mirverify.1*
%{_mandir}/man7/mirverify-plugin.7*
%doc %{_docdir}/%{name}/

%changelog
* Thu Dec 31 2026 The mirverify project <mirverify@mirverify.invalid> - 0.2.0-1
- First RPM package.
