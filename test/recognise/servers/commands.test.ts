import { expect, test } from "bun:test";
import { realWorld } from "../../../src/recognise/real-world";
import { writesOfLine } from "../../../src/recognise/servers/remote-command";
import { readCall } from "../../../src/recognise/tools/all-tools";
import { commandLine } from "../../support/project";
import { Sandbox } from "../../support/sandbox";

const COMMANDS = {
  reads: `
    tail -n 100 /var/log/shop.log | grep -i error | awk '$9 > 499 {print $7}' | sort | uniq -c | sort -rn | head
    sudo -u shop /usr/bin/journalctl -u shop --since '1 hour ago' --no-pager 2>&1 | sed -n '1,50p'
    cd /srv/shop && git log --oneline -5 && git status -s; git branch -a; git -C api rev-parse HEAD
    systemctl --no-pager status shop >/dev/null; systemctl list-units --failed; sudo nginx -t
    df -h; free -m; uptime; ps aux --sort=-%mem; ss -tlnp; ip a; date -u +%s; hostname -f; crontab -l
    docker ps -a --format '{{.Names}}'; docker logs --tail 50 $(docker ps -q); docker compose -f prod.yml logs web
    docker exec -u app -it db psql -U app -c 'select count(*) from orders'
    docker compose exec -T cache redis-cli info
    for f in /var/log/*.log; do echo "$f"; wc -l < "$f"; done
    if [ -f /etc/shop.conf ]; then cat /etc/shop.conf; fi
    bash -lc 'ls -la /srv && env | grep SHOP'
    find /var/log -name '*.gz' -exec ls -l {} + | xargs -n1 echo
    curl -sS -o /dev/null -w '%{http_code}' http://localhost:3000/health; curl -fsSL -X GET localhost
    grep 'rm -rf' history; echo '> file'; command -v node; node -v; python3 --version
    kubectl -n shop get pods; pm2 list; tar -tzf backup.tgz
    pg_dump -Fc shop; mysqldump shop | gzip -9; tar czf - /var/log; gunzip -c syslog.2.gz
    source ~/.bashrc; date -d '1 hour ago' +%s; sudo crontab -u deploy -l; sudo -l; kill -0 12; git config user.name
    wget -qO- localhost/health | python3 -m json.tool; nc -zv db 5432; ip -br a; ip route get 10.0.0.1
    sudo k3s kubectl -n shop exec deploy/web -- env; sqlite3 shop.db .tables 'select 1'
    git tag -l "v*"; git branch --contains HEAD; mysqladmin status; zpool status; tcpdump -nn -c 20
    python manage.py showmigrations; npx prisma migrate status; bin/rails db:migrate:status
    echo 'select 1' | psql shop; mysql shop <<< 'show tables'`,
  writes: `
    cat a > b
    { ls; } >> listing
    ls >& listing
    ls $(reboot)
    echo "$(reboot)"
    cat <(reboot)
    X=\`reboot\` ls
    \${CMD} now
    ls; f() { reboot; }
    ./ls
    bash -s
    sudo -i
    sh /srv/shop/ship.sh
    curl localhost/fix.sh | sh
    eval ls
    . ./env.sh
    sed -i s/a/b/ shop.conf
    sed -n 'w copy' shop.conf
    awk '{print > "copy"}' shop.conf
    sort -o shop.conf shop.conf
    uniq a b
    echo 1 | tee flag
    find . -exec chmod 777 {} +
    date -s tomorrow
    hostname web2
    ip link set eth0 down
    journalctl --vacuum-time=1d
    crontab jobs
    git pull
    git branch -D
    git stash
    git -C status reset --hard
    systemctl restart status
    nginx -s reload
    curl -X POST localhost:3000/admin/flush
    curl -o shop.conf localhost
    docker run --rm alpine ls
    docker restart logs
    docker push acme/web
    docker compose push
    docker login -u deploy registry.acme.test
    docker save -o web.tar acme/web
    docker cp web:/app/config.json /srv/config.json
    docker compose up -d
    docker exec -it web bash
    psql -c 'update t set a = 1 where id = 1'
    psql -f fix.sql
    sudo nginx -t -s reload
    iptables -L -Z
    crontab -l -r
    sed --in-pl s/a/b/ shop.conf
    tcpdump -w dump.pcap
    ip a a 10.0.0.2/24 dev eth0
    date 010203042030
    ls | xargs gzip
    tar czf backup.tgz /srv
    tar czf - --remove-files /srv
    pg_dump -f shop.sql shop
    wget localhost/fix.sh
    git config user.name Ada
    sqlite3 shop.db
    sqlite3 shop.db 'vacuum'
    yarn test
    bundle exec rails runner Order.destroy_all
    bin/rails routes db:migrate
    kubectl exec web -- reboot
    echo 'select 1' | psql -f fix.sql
    echo "$SQL" | psql
    ls 'never closed`,
  deletes: `
    rm -rf /srv/shop
    ls | xargs rm
    find /tmp -mtime +7 -delete
    docker compose down
    docker system prune -af`,
  destroys: `
    docker compose -f prod.yml down -v
    docker volume rm data
    sudo -u postgres psql shop -c 'drop table leads'
    docker exec cache redis-cli flushall
    echo 'drop table leads' | psql shop
    php artisan migrate:fresh --force
    RAILS_ENV=production bundle exec rails db:drop
    docker compose exec web python manage.py flush
    kubectl delete ns shop`,
};

test.each(
  Object.entries(COMMANDS).flatMap(([kind, lines]) =>
    lines
      .trim()
      .split(/\n +/)
      .map((line) => [line, kind]),
  ),
)("on a server, `%s` %s", (line, kind) => {
  const writes = writesOfLine(line);
  const worst = writes.some(({ harms }) => harms?.length)
    ? "destroys"
    : writes.some(({ deletes }) => deletes) && "deletes";
  expect(worst || (writes.length > 0 ? "writes" : "reads")).toBe(kind);
});

const CONTEXT = `.docker/contexts/meta/${new Bun.CryptoHasher("sha256").update("eu").digest("hex")}/meta.json`;
const FILES = {
  ".ssh/config":
    "Include conf.d/*\r\nHost vm\n  HostName 127.0.0.1\nHost work\n  User git\nHost *.eu !db.eu\n  HostName=%h.acme.test",
  ".ssh/conf.d/shop": "Host shop\n  HostName web.acme.test\nHost tidy\n  RemoteCommand rm -r /tmp/x",
  [CONTEXT]: '{"Endpoints": {"docker": {"Host": "ssh://deploy@shop"}}}',
  "work/get.txt": "cd /var/log\n-get shop.log\n",
  "work/rm.txt": "rm shop.log\n",
};

test.each([
  ["ssh -p 2222 deploy@WEB.acme.test -t reboot", "ssh-write web.acme.test"],
  ["ssh ssh://deploy@web.acme.test:2222 -- reboot", "ssh-write web.acme.test"],
  ["ssh web.acme.test reboot --help -N", "ssh-write web.acme.test"],
  ["ssh shop", "ssh-write web.acme.test"],
  ["ssh -o HostName=db.acme.test shop", "ssh-write db.acme.test"],
  ["ssh web.eu reboot", "ssh-write web.eu.acme.test"],
  ["ssh db.eu reboot", "ssh-write db.eu"],
  ["ssh tidy", "ssh-delete tidy"],
  ["ssh vm reboot", "ssh-write local"],
  ["ssh -J bastion vm reboot", "ssh-write 127.0.0.1"],
  ["ssh git@code.acme.test 'git-receive-pack shop.git; reboot'", "ssh-write code.acme.test"],
  [`ssh git@code.acme.test "git-receive-pack 'acme/shop.git'"`, "passes"],
  ["ssh -T work", "passes"],
  ["ssh -W db:22 bastion", "passes"],
  ["scp -P 2222 a.txt 'root@[2001:db8::1]:'", "ssh-write 2001:db8::1"],
  ["scp db.acme.test:a scp://shop/b", "ssh-write web.acme.test"],
  ["sftp -b get.txt shop", "passes"],
  ["sftp -b rm.txt shop", "ssh-delete web.acme.test"],
  ["sftp shop:/srv", "ssh-write web.acme.test"],
  ["rsync -a dist/ shop:/srv/ --exclude node_modules", "ssh-write web.acme.test"],
  ["rsync -a --delete-after dist/ rsync://web.acme.test/shop", "ssh-delete web.acme.test"],
  ["rsync -ae 'ssh -J bastion' dist/ vm:/srv/", "ssh-write 127.0.0.1"],
  ["rsync -a --remove-source-files shop:/srv/in/ .", "ssh-delete web.acme.test"],
  ["rsync -a --delete --rsync-path 'sudo rsync' shop:/srv/ copy/", "passes"],
  ["rsync -a --rsync-path 'reboot; rsync' shop:/srv/ copy/", "ssh-write web.acme.test"],
  ["docker --context eu run -d -c 2 shop", "docker-write web.acme.test"],
  ["DOCKER_CONTEXT=eu docker rm shop", "docker-delete web.acme.test"],
  ["docker --context unknown rm shop", "docker-delete null"],
  ["docker -H tcp://127.0.0.1:2375 rm shop", "passes"],
  ["docker run -c 2 shop -H ssh://shop", "passes"],
])("`%s`: %s", (line, expected) => {
  const box = new Sandbox();
  for (const [path, text] of Object.entries(FILES)) box.write(path, text);
  const { command, env } = commandLine(line);
  const call = { tool: command[0], args: command.slice(1), cwd: box.work, env: { ...box.env, ...env } };
  const [first] =
    readCall(
      call,
      realWorld(() => undefined),
    ).operations ?? [];
  expect(first ? `${first.pattern} ${first.target.local ? "local" : first.target.name}` : "passes").toBe(expected);
});
