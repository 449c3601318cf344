<Gateway>
  <OpcUa Name="by-name" Endpoint="opc.tcp://127.0.0.1:${PORT1}" Security="SignAndEncrypt" SecurityPolicy="Aes256Sha256RsaPss"
         Pki="keys" User="ada" Password="${PASSWORD}" AllowPlainTextPassword="false" Timeout="1m">
    <Browse Path="Objects/Cryostat"/>
  </OpcUa>
  <OpcUa Name="by-certificate" Endpoint="opc.tcp://127.0.0.1:${PORT2}" Security="Sign" SecurityPolicy="Aes128Sha256RsaOaep"
         Pki="keys" UserCertificate="user.pem" UserKey="user.key" Timeout="1m">
    <Browse Path="Objects/Vacuum"/>
  </OpcUa>
  <Database Url="duckdb:monitor.duckdb"/>
</Gateway>
