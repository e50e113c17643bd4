//! One process's radio, through which nothing more goes once the process is killed.

use async_trait::async_trait;
use ppclock::{
    adapters::fake::FakeRadio,
    domain::{
        error::{Error, Result},
        gatt::{Characteristic, WriteKind},
        identity::Sighting,
    },
    ports::{Link, Purpose, Radio, Scan},
};
use uuid::Uuid;

use super::life::Life;

pub struct Killable<T>(pub T, pub Life);

#[async_trait]
impl Radio for Killable<FakeRadio> {
    async fn scan(&self, purpose: Purpose) -> Result<Box<dyn Scan>> {
        self.0.scan(purpose).await
    }

    async fn connect(&self, device: &Sighting) -> Result<Box<dyn Link>> {
        if self.1.is_over() {
            return Err(Error::Bluetooth("killed".into()));
        }
        Ok(Box::new(Killable(
            self.0.connect(device).await?,
            self.1.clone(),
        )))
    }

    async fn settle(&self) {}
}

#[async_trait]
impl Link for Killable<Box<dyn Link>> {
    async fn write(&mut self, to: Characteristic, bytes: &[u8], kind: WriteKind) -> Result<()> {
        if !self.1.spend() {
            return Err(Error::LinkDropped);
        }
        self.0.write(to, bytes, kind).await
    }

    fn name(&self) -> Option<&str> {
        self.0.name()
    }

    fn mtu(&self) -> Option<u16> {
        self.0.mtu()
    }

    fn services(&self) -> Vec<(Uuid, Vec<Uuid>)> {
        self.0.services()
    }

    async fn is_connected(&self) -> bool {
        self.0.is_connected().await
    }

    async fn subscribe(&mut self, to: Characteristic) -> Result<()> {
        self.0.subscribe(to).await
    }

    async fn read(&mut self, from: Characteristic) -> Option<Vec<u8>> {
        self.0.read(from).await
    }

    async fn notification(&mut self) -> Option<Vec<u8>> {
        self.0.notification().await
    }

    async fn hurry(&mut self, _: bool) {}
}
