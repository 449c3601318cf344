apiVersion: 1
datasources:
  - name: SciTS
    uid: scits
    type: grafana-clickhouse-datasource
    access: proxy
    isDefault: true
    jsonData:
      host: clickhouse
      port: 9000
      protocol: native
      username: grafana
      defaultDatabase: scits
    secureJsonData:
      password: $READER_PASSWORD
