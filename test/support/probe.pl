#!/usr/bin/perl
# Prints everything about its process that a shim could have changed.
use strict;
use POSIX ();

sub show { my $label = shift; print "$label: ", join(" ", map { s/([^!-~])/sprintf("%%%02x", ord $1)/ger } @_), "\n" }

show "arguments", scalar(@ARGV), @ARGV;
show "environment", map { "$_=$ENV{$_}" } grep { $_ ne "_" } sort keys %ENV;
show "descriptors", grep { my $copy = POSIX::dup($_); defined $copy && POSIX::close($copy) } 0 .. 255;
show "ignored", grep { ($SIG{$_} // "") eq "IGNORE" } sort keys %SIG;
my $blocked = POSIX::SigSet->new;
POSIX::sigprocmask(POSIX::SIG_BLOCK, undef, $blocked);
show "blocked", grep { $blocked->ismember($_) } 1 .. 31;
show "umask", umask;
show "non-blocking", grep { fcntl($_, POSIX::F_GETFL, 0) & POSIX::O_NONBLOCK } *STDIN, *STDOUT, *STDERR;
show "stdin", -t STDIN ? "terminal" : <STDIN>;
