# What jq has and jaq lacks, and what the two do differently. A later definition hides an earlier one.

def delpaths($paths): reduce ($paths | unique | reverse[]) as $path (.; _delete($path));
def del(f): delpaths([path(f)]);
def _assign(place; $new): reduce path(place) as $path (.; setpath($path; $new));
# A place for which the change gives nothing is deleted, once all others have been changed.
def _modify(place; change):
  reduce path(place) as $path ([., []];
    [first(.[0] | getpath($path) | change)] as $new
    | if $new == [] then .[1] += [$path] else .[0] |= setpath($path; $new[0]) end)
  | .[1] as $gone | .[0] | delpaths($gone);
def map_values(f): _modify(.[]; f);
def walk(f): def visit: if type == "object" then map_values(visit) elif type == "array" then map(visit) end | f; visit;
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));

def from_entries:
  reduce .[] as $entry ({};
    ($entry | first((.key, .k, .name, .Name, .Key, .K | values), null) | tostring) as $key
    | setpath([$key]; $entry | if has("value") then .value elif has("v") then .v else .Value end));
def with_entries(f): to_entries | map(f) | from_entries;
def leaf_paths: paths(scalars);
def toarray: if type == "array" then . else [.] end;
def IN(candidates): . as $wanted | any(candidates; . == $wanted);
def IN(source; candidates): any(source | IN(candidates); .);
def INDEX(rows; key): reduce rows as $row ({}; setpath([$row | key | tostring]; $row));
def INDEX(key): INDEX(.[]; key);
def ltrimstr($start): if type == "string" and ($start | type) == "string" and startswith($start) then .[$start | length:] end;
def rtrimstr($tail): if type == "string" and ($tail | type) == "string" and endswith($tail) then .[:length - ($tail | length)] end;
def reverse: if . == null then [] elif type == "string" then [explode[length - 1 - range(length)]] | implode else [.[length - 1 - range(length)]] end;

def _cell(quote):
  if . == null then ""
  elif type == "string" then quote
  elif type == "array" or type == "object" then error("\(type) (\(tojson)) is not valid in a row")
  else tojson end;
def _replace($old; $new): . / $old | _concatenate($new);
def join($separator): map(_cell(.)) | _concatenate($separator);
def @tsv: map(_cell(_replace("\\"; "\\\\") | _replace("\t"; "\\t") | _replace("\n"; "\\n") | _replace("\r"; "\\r"))) | _concatenate("\t");
def @csv: map(_cell("\"" + _replace("\""; "\"\"") + "\"")) | _concatenate(",");

def env: $ENV;
def localtime: gmtime;
def strflocaltime($format): strftime($format);
