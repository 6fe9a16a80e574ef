read hello; echo '{"type":"hello","protocol":1}'
read dive; echo '{"type":"ready"}'
read turn; echo '{"type":"action","minute":0,"step":"N"}'
read turn; exit 3
