#!/bin/sh
# Runs PostgreSQL, Redis, Meilisearch and Weaviate on loopback, for tests and benchmarks.
#
#   servers.sh run COMMAND...     installs and starts all four, runs COMMAND with the DESKMATE_TEST_
#                                 variables set, stops them and deletes their data
#   servers.sh install            installs whichever are missing into .tools/; needs Go and micromamba
#   servers.sh start|stop|kill [postgres|redis|meilisearch|weaviate]...
#   servers.sh env                prints the variables, for eval
#
# DESKMATE_SERVERS is the folder for their data and logs, and DESKMATE_SERVERS_PORT the first of ten ports.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
tools=${DESKMATE_TOOLS:-$root/.tools}
data=${DESKMATE_SERVERS:-${TMPDIR:-/tmp}/deskmate-servers}
port=${DESKMATE_SERVERS_PORT:-17400}
all="postgres redis meilisearch weaviate"

install() {
	mkdir -p "$tools"
	if [ ! -x "$tools/servers/bin/meilisearch" ]; then
		command -v micromamba >/dev/null || { echo "Install micromamba first; it fetches PostgreSQL, Redis and Meilisearch." >&2 && exit 1; }
		micromamba create --yes --quiet --prefix "$tools/servers" --channel conda-forge postgresql redis-server meilisearch
	fi
	if [ ! -x "$tools/weaviate" ]; then
		echo "Building Weaviate, which takes a few minutes the first time" >&2
		go build -C "$root/tools/weaviate" -gcflags=all=-dwarf=false -ldflags "-s -w" -o "$tools/weaviate" github.com/weaviate/weaviate/cmd/weaviate-server
	fi
}

variables() {
	echo "export DESKMATE_TEST_POSTGRES='postgres://deskmate@127.0.0.1:$port/postgres?sslmode=disable'"
	echo "export DESKMATE_TEST_REDIS=redis://127.0.0.1:$((port + 1))"
	echo "export DESKMATE_TEST_MEILISEARCH=http://127.0.0.1:$((port + 2))"
	echo "export DESKMATE_TEST_WEAVIATE=http://127.0.0.1:$((port + 3))"
}

# Each run_ function becomes its server. PostgreSQL refuses to run as root, so root
# runs it as nobody.
run_postgres() {
	as=
	if [ "$(id -u)" = 0 ]; then
		chown nobody .
		as="setpriv --reuid=nobody --regid=nogroup --clear-groups"
		$as test -x "$bin/postgres" || { echo "The user nobody cannot reach $tools; set DESKMATE_TOOLS to a folder that it can." >&2 && exit 1; }
	fi
	[ -d db ] || $as "$bin/initdb" --pgdata db --username deskmate --auth trust --encoding UTF8 --no-locale --no-sync
	exec $as "$bin/postgres" -D db -h 127.0.0.1 -p "$port" -k "" -c max_connections=300
}
run_redis() { exec "$bin/redis-server" --bind 127.0.0.1 --port $((port + 1)) --save ""; }
run_meilisearch() { exec "$bin/meilisearch" --http-addr 127.0.0.1:$((port + 2)) --no-analytics --log-level WARN; }
run_weaviate() {
	export DISABLE_TELEMETRY=true GO_PROFILING_DISABLE=true AUTHENTICATION_ANONYMOUS_ACCESS_ENABLED=true PERSISTENCE_DATA_PATH=. LOG_LEVEL=warning \
		CLUSTER_IN_LOCALHOST=true CLUSTER_ADVERTISE_ADDR=127.0.0.1 CLUSTER_HOSTNAME=test DISK_USE_READONLY_PERCENTAGE=100 GRPC_PORT=$((port + 4)) \
		CLUSTER_GOSSIP_BIND_PORT=$((port + 5)) CLUSTER_DATA_BIND_PORT=$((port + 6)) RAFT_PORT=$((port + 7)) RAFT_INTERNAL_RPC_PORT=$((port + 8))
	exec "$tools/weaviate" --host 127.0.0.1 --port $((port + 3)) --scheme http
}

ready() {
	case $1 in
	postgres) "$bin/pg_isready" --quiet --host 127.0.0.1 --port "$port" --username deskmate --dbname postgres ;;
	redis) "$bin/redis-cli" -p $((port + 1)) ping ;;
	meilisearch) curl --noproxy '*' --fail --silent http://127.0.0.1:$((port + 2))/health ;;
	weaviate) curl --noproxy '*' --fail --silent http://127.0.0.1:$((port + 3))/v1/.well-known/ready ;;
	esac >/dev/null 2>&1
}

# running goes by the process's folder as well as its id, which may have been reused.
running() { [ -f "$data/$1.pid" ] && readlink "/proc/$(cat "$data/$1.pid")/cwd" | grep -qF "$data/$1"; }

start() {
	for server; do
		running "$server" && continue
		mkdir -p "$data/$server"
		(cd "$data/$server" && "run_$server") >>"$data/$server.log" 2>&1 </dev/null &
		echo $! >"$data/$server.pid"
	done
	for server; do
		tries=0
		until ready "$server"; do
			if [ $((tries += 1)) -gt 300 ]; then
				echo "$server did not start:" >&2
				tail "$data/$server.log" >&2
				exit 1
			fi
			sleep 0.2
		done
	done
}

# halt ends servers. With "kill" none gets to tidy up: QUIT is how PostgreSQL crashes all its processes at once.
halt() {
	how=$1
	shift
	for server; do
		case $how-$server in
		kill-postgres) signal=QUIT ;;
		kill-*) signal=KILL ;;
		*-postgres) signal=INT ;;
		*) signal=TERM ;;
		esac
		if running "$server"; then kill -s $signal "$(cat "$data/$server.pid")"; fi
		while running "$server"; do sleep 0.1; done
	done
}

bin=$tools/servers/bin
command=${1:-}
[ $# -gt 0 ] && shift
case $command in
install) install ;;
env) variables ;;
start) start ${*:-$all} ;;
stop | kill) halt "$command" ${*:-$all} ;;
run)
	install
	data=$(mktemp -d) && chmod 755 "$data"
	export DESKMATE_SERVERS="$data"
	trap 'halt kill $all; rm -rf "$data"' EXIT
	trap 'exit 130' INT TERM
	start $all
	eval "$(variables)"
	"$@"
	;;
*) sed -n '2,10s/^# \{0,1\}//p' "$0" >&2 && exit 2 ;;
esac
