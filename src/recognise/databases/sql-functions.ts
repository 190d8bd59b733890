/** A SELECT can call a function that writes, so it is a read only if all of its functions are known to be reads. */
import { among } from "../tools/options";

/** Keywords and types that a parenthesis may follow. */
const SYNTAX = `select from where and or not xor in exists any all some on using join lateral as by group having over
  filter within values row array case when then else between like ilike rlike regexp similar to is distinct union except
  intersect limit offset fetch first next rollup cube sets grouping partition window materialized recursive with cast
  convert tablesample system bernoulli repeatable zone for columns index key match against div copy table rows only
  interval char character varchar varying nchar binary decimal numeric float bit time timestamp timestamptz datetime
  int integer int4 int8 float8 text bool`;

const AGGREGATES = `count sum avg min max every bool_and bool_or bit_and bit_or bit_xor string_agg group_concat any_value
  mode corr std stddev stddev_pop stddev_samp variance var_pop var_samp covar_pop covar_samp percentile_cont
  percentile_disc row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value`;

const NUMBERS = `abs ceil ceiling floor round trunc truncate mod pow power sqrt cbrt exp ln log log2 log10 sign pi sin cos
  tan asin acos atan atan2 degrees radians random rand gcd width_bucket conv bin hex unhex crc32 bit_count`;

const TEXT = `length char_length character_length octet_length bit_length lower upper lcase ucase initcap concat concat_ws
  substr substring substring_index mid left right trim btrim ltrim rtrim lpad rpad replace repeat reverse translate
  overlay position strpos instr locate split_part starts_with format ascii chr space strcmp field elt find_in_set
  quote quote_ident quote_literal quote_nullable encode decode convert_from convert_to from_base64 to_base64 to_hex
  md5 sha1 sha2 sha256 sha512 digest hashtext unaccent similarity levenshtein soundex normalize to_char to_number
  string_to_array string_to_table to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank
  ts_rank_cd ts_headline xpath xmlagg uuid gen_random_uuid uuid_generate_v4 bin_to_uuid uuid_to_bin host masklen
  inet_aton inet_ntoa`;

const TIMES = `now age date extract timezone isfinite date_trunc date_part date_bin date_add date_sub date_format datediff
  adddate subdate addtime subtime timediff timestampadd timestampdiff to_date to_timestamp to_days make_date make_time
  make_interval make_timestamp make_timestamptz makedate justify_days justify_hours justify_interval clock_timestamp
  statement_timestamp transaction_timestamp timeofday localtime localtimestamp current_date current_time
  current_timestamp curdate curtime sysdate utc_date utc_time utc_timestamp unix_timestamp from_unixtime convert_tz
  str_to_date time_format time_to_sec sec_to_time last_day year quarter month monthname week yearweek weekday day
  dayname dayofmonth dayofweek dayofyear hour minute second time_bucket daterange tsrange tstzrange int4range int8range
  numrange isempty overlaps`;

const OTHERS = `coalesce nullif greatest least if ifnull isnull num_nulls num_nonnulls generate_series generate_subscripts
  unnest cardinality to_json to_jsonb row_to_json version database schema user current_user session_user
  current_database current_schema current_schemas current_setting connection_id found_rows row_count last_insert_id
  currval lastval mxid_age format_type format_bytes obj_description col_description shobj_description to_regclass
  to_regtype to_regproc inet_server_addr inet_server_port inet_client_addr inet_client_port aclexplode sleep pg_sleep
  pg_typeof pg_backend_pid pg_blocking_pids pg_has_role pg_size_pretty pg_size_bytes pg_postmaster_start_time
  pg_conf_load_time pg_is_in_recovery pg_is_wal_replay_paused pg_wal_lsn_diff pg_walfile_name pg_encoding_to_char
  pg_relation_filepath pg_tablespace_location pg_partition_tree pg_xact_commit_timestamp pg_ls_waldir`;

const FAMILIES =
  /^(jsonb?_(agg|array\w*|build_\w+|contains\w*|each\w*|extract\w*|insert|keys|length|object\w*|path_\w+|populate_\w+|pretty|query|search|set|strip_nulls|table|to_record\w*|type|typeof|unquote|valid|value)|array_(agg|append|cat|dims|length|lower|upper|positions?|prepend|remove|replace|to_json|to_string)|regexp_\w+|regr_\w+|st_\w+|has_\w+_privilege|pg_(get|stat_get|last|current_wal)_\w+|pg_\w+_(size|is_visible))$/;

export function isReadingFunction(name: string): boolean {
  return [SYNTAX, AGGREGATES, NUMBERS, TEXT, TIMES, OTHERS].some((list) => among(name, list)) || FAMILIES.test(name);
}
